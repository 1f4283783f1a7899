"""What the table agent's summary works out, in pandas. It draws no chart."""
import sys

import pandas

table = pandas.read_csv(sys.argv[1], parse_dates=["time"])
print(table.select_dtypes(["number", "datetime"]).agg(["min", "max", "mean"]), table.isna().sum())
for name in table:
    counts = table[name].value_counts()
    print(len(counts), counts.head(3))
