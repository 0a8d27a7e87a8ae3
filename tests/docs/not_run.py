"""The examples that the tests cannot run: by page, how each begins, and why not.

A `valuescope` command among them still has its flags checked.
"""

_INSTALLS = "installs software"
_REAL_MODEL = "downloads and runs a real model; see tests/models"
_RECORDED = "needs that import; see tests/survey/test_packs.py"
_RAY = "needs a cluster; see tests/cluster"


NOT_RUN = {
    "README": {
        "make install": _INSTALLS,
        "valuescope demo  ": _REAL_MODEL,
        "make test": "runs these tests",
    },
    "architecture": {"# studies/": "is a file of a study; see test_new_study.py"},
    "clusters": {"pip install": _INSTALLS, "ray ": _RAY, "valuescope survey": _RAY},
    "harnesses": {
        "npm install": _INSTALLS,
        "valuescope dilemmas --model openai/": "needs Codex; see benchmarks/harnesses.py",
        "valuescope dilemmas --model acme": "needs your agent; see tests/dilemmas/test_harness.py",
        "valuescope dilemmas serve": "waits for a client; see tests/dilemmas/test_serve.py",
        "./case-tool": "needs that server",
        "harbor run": "needs Harbor and containers",
        "valuescope import": "needs that log or job; see tests/dilemmas/test_harbor.py",
    },
    "local-models": {"valuescope survey": _REAL_MODEL},
    "performance": {"python -m benchmarks": "takes minutes"},
    "policy": {"pip install": _INSTALLS, "pytest": "is meant to fail; see test_examples.py"},
    "release": {"name: values": "is a GitHub workflow; its commands run on this page"},
    "statistics": {"python -m benchmarks": "takes hours; see tests/validity"},
    "survey": {
        "git clone": "needs the network",
        "valuescope import": "reads 35,481 replies; see tests/survey/test_recordings.py",
        "valuescope survey --beside": _RECORDED,
        "valuescope teams": _RECORDED,
    },
}


def is_left_out(page, example):
    return example.text.startswith(tuple(NOT_RUN.get(page, ())))
