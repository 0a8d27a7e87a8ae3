"""The flags of the studies that simulate survey respondents."""

from valuescope.cli.flags import RECORDS, flag

RESPONDENTS = {
    "respondents": flag(
        str, "NAME_OR_FILE", "synthetic (default), or a WVS-7 or other survey file."
    ),
    "instrument": flag(str, "FILE", "The questions of a survey other than WVS-7, with dimensions."),
    "country": flag(str, "LIST", "Only these countries."),
    "id": flag(str, "LIST", "These respondents: whole ids, or as in RUS:0123."),
    "per_country": flag(int, "N", "A seeded sample of N people from each country."),
    "writer": flag(str, "PROVIDER/NAME", "Writes the profiles. Default: the first model."),
    **RECORDS,
}
