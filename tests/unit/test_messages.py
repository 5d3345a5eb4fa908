"""The message catalog."""

import re
from string import Formatter

from assignment import messages
from assignment.messages import Message
from teacher.files import ROOT

CATALOG = {name: value for name, value in vars(messages).items() if isinstance(value, Message)}


def get_fields(template):
    return {
        (name, spec, conversion)
        for _, name, spec, conversion in Formatter().parse(template)
        if name
    }


def test_each_translation_is_chinese_and_has_the_same_fields():
    for name, message in CATALOG.items():
        assert get_fields(message.english) == get_fields(message.chinese), name
        assert re.search("[一-鿿]", message.chinese) or name == "LINE_DESCRIPTION", name


def test_only_one_sentence_says_how_to_restart_and_it_names_the_cell():
    assert "%%hand_in" in messages.RESTART.english and "%%hand_in" in messages.RESTART.chinese
    for name, message in CATALOG.items():
        texts = f"{message.english} {message.chinese}"
        has_own_words = re.search("(?i)click|run up to|点击|运行到", texts)
        assert bool(has_own_words) == (name == "RESTART"), name


def test_each_message_is_used():
    source = "".join(path.read_text() for path in ROOT.glob("assignment/*.py"))
    assert set(re.findall(r"messages\.([A-Z_]+)\b", source)) == CATALOG.keys()
