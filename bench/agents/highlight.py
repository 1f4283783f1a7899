"""PyMuPDF in its fastest form: each page's text is read once, for all keywords."""
import sys

import pymupdf

source, target, *keywords = sys.argv[1:]
document = pymupdf.open(source)
for page in document:
    text = page.get_textpage(flags=pymupdf.TEXT_DEHYPHENATE | pymupdf.TEXT_MEDIABOX_CLIP)
    for keyword in keywords:
        for quad in page.search_for(keyword, quads=True, textpage=text):
            page.add_highlight_annot(quad)
document.save(target)
