import sys

import pytest

from dam_gui.support.language import starting_language

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such variables")


@pytest.mark.parametrize(
    ("variables", "chosen", "language"),
    [
        ({}, "", "en"),
        ({"LANG": "zh_CN.UTF-8"}, "", "zh"),
        ({"LANG": "zh_TW.UTF-8"}, "", "zh"),
        ({"LANG": "de_DE.UTF-8"}, "", "en"),
        ({"LANG": "zh_CN.UTF-8", "LC_ALL": "C"}, "", "en"),
        ({"LANG": "en_GB.UTF-8", "LANGUAGE": "zh_HK:en"}, "", "zh"),
        ({"LANG": "zh_CN.UTF-8"}, "en", "en"),
        ({"LANG": "zh_CN.UTF-8"}, "klingon", "zh"),
        ({"DAM_LANGUAGE": "zh"}, "en", "zh"),
    ],
)
def test_the_starting_language(monkeypatch, variables, chosen, language):
    for name in ("DAM_LANGUAGE", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.setenv(name, variables.get(name, ""))
    assert starting_language(chosen) == language
