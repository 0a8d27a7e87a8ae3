"""A values questionnaire for a team of personas (Xu et al., arXiv 2606.05985)."""

from valuescope.studies import Command, Study

STUDY = Study(
    __name__,
    Command(
        "Give a values questionnaire to a team of personas.",
        "config:SurveyConfig",
        "protocol:Survey",
    ),
    importers={
        "value-diversity": Command(
            "The published answers and ballots.", "config:ImportConfig", "importer:Release"
        ),
        "value-portrait": Command(
            "The authors' outputs.", "config:PackImportConfig", "pack_importers:RecordedPortraits"
        ),
        "cultural-map": Command(
            "The recorded answers.", "config:PackImportConfig", "pack_importers:RecordedMap"
        ),
    },
    measure="measures:SurveyResults",
    joined="importer:with_ballots",
    offers={"distances": "offers:agent_distances", "pool": "offers:read_pool"},
)
