// Seeded tables, for the tests, the benchmark and the pictures in the docs.

/** Park and Miller's generator, from 0 to 1. */
function seeded(seed: number) {
  let state = seed;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

const SITES = [
  ["Berlin", 52.52, 13.405],
  ["Potsdam", 52.4, 13.06],
  ["Oranienburg", 52.755, 13.24],
] as const;
const WORDS = "delivery late parcel damaged friendly driver refund quick box wet missing label great price".split(" ");

/** Readings that are `stepSeconds` apart, around three towns. One in fifty has no temperature. */
export function readings(rows: number, stepSeconds = 420) {
  const random = seeded(7);
  const bell = () => random() + random() + random() - 1.5;
  const lines = ["time,site,temperature,units,lat,lon,comment"];
  for (let row = 0; row < rows; row++) {
    const ms = Date.UTC(2024, 0, 29) + 1000 * stepSeconds * row;
    const [site, lat, lon] = SITES[Math.floor(3 * random() ** 1.5)] ?? SITES[0];
    const temperature = random() < 0.02 ? "" : (4 - 6 * Math.cos((ms / 43_200_000) * Math.PI) + 3 * bell()).toFixed(2);
    const scatter = random() < 0.1 ? 0.2 : 0.03;
    const place = [lat, lon].map((degrees) => (degrees + scatter * bell()).toFixed(5));
    const comment = Array.from({ length: 3 }, () => WORDS[Math.floor(WORDS.length * random() ** 2)]).join(" ");
    const time = new Date(ms).toISOString().slice(0, 19).replace("T", " ");
    lines.push([time, site, temperature, Math.floor(2000 * random() ** 3), ...place, comment].join(","));
  }
  return `${lines.join("\n")}\n`;
}
