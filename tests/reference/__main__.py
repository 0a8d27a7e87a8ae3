from tests.reference import settings_page, stub

for each in (settings_page, stub):
    each.FILE.write_text(each.text(), "utf-8")
