"""From seeds to a report and a tagger, in other scripts: with capitals, without case, and without spaces."""

import pytest

import fstpattern
from fstpattern import InputError, InputWarning
from tests.conftest import names_of

# For each of two classes: its names, and then sentences with a place for one.
LANGUAGES = {
    "Russian": (
        ("Тверь,Казань,Самара,Нижний Новгород,Йошкар-Ола,Орёл", "Город {} растёт быстро.", "Станция «{}» закрыта."),
        ("аспирин,гепарин,морфин,инсулин,кодеин,атропин", "Врач назначил {} утром.", "Препарат {} снимает боль."),
    ),
    "Hindi": (
        ("दिल्ली,पटना,जयपुर,नवी मुंबई,भोपाल,आगरा", "रेलगाड़ी {} स्टेशन पर रुकी।", "वह कल {} शहर गया।"),
        ("आम,केला,सेब,अनार,संतरा,पपीता", "उसने बाज़ार से {} खरीदा।", "मुझे {} का रस पसंद है।"),
    ),
    "Arabic": (
        ("القاهرة,دمشق,بغداد,أبو ظبي,عمّان,مسقط", "وصل الوزير إلى {} أمس.", "هل زرت مدينة {}؟"),
        ("التفاح,الموز,العنب,التين,الرمان,التمر", "اشترى الولد {} من السوق.", "يزرع الفلاح {} في الحقل."),
    ),
    "Hebrew": (
        ("חיפה,אילת,תל אביב,עכו,באר־שבע,צפת", "הרכבת הגיעה אל {} בבוקר.", "ראש העיר {} נאם אתמול."),
        ("תפוח,בננה,ענבים,תאנה,רימון,תמר", "הילד קנה {} בשוק.", "אני אוהב מיץ {} קר."),
    ),
    "Chinese": (
        ("北京,上海,广州,乌鲁木齐,成都,西安", "我 昨天 去 {} 出差 了 。", "火车 到达 {} 车站 。"),
        ("苹果,香蕉,葡萄,西瓜,梨,草莓", "孩子 吃 了 一 个 {} 。", "妈妈 买 {} 回家 。"),
    ),
}


def classes_of(language):
    return {
        label: (names.split(","), frames) for label, (names, *frames) in zip("ab", LANGUAGES[language], strict=True)
    }


def text_and_seeds(language):
    """The last name of each class stays out of the text."""
    classes = classes_of(language)
    text = [frame.format(name) for names, frames in classes.values() for name in names[:-1] for frame in frames] * 2
    return text, {label: names[:3] for label, (names, _) in classes.items()}


@pytest.mark.parametrize("language", LANGUAGES)
def test_lists_mentions_the_report_and_a_tagger(language, tmp_path):
    given = str.split if language == "Chinese" else str
    text, seeds = text_and_seeds(language)
    text = list(map(given, text))
    fstpattern.expand(text, seeds).save(tmp_path / "run")
    run, report = fstpattern.load(tmp_path / "run"), (tmp_path / "run/report.html").read_text("utf-8")
    tagger = fstpattern.Tagger.bootstrap(text, lists=run)
    for label, (names, (frame, _)) in classes_of(language).items():
        assert set(names_of(run[label])) == set(names[3:5])
        assert names[4] in report
        (mention,) = fstpattern.apply(run, [given(frame.format(names[5]))])
        assert (mention.text, mention.label, mention.start) == (names[5], label, frame.index("{"))
        assert [(span.text, span.label) for span in tagger(given(frame.format(names[3])))] == [(names[3], label)]


def test_text_without_spaces_must_come_as_tokens(tmp_path):
    text, seeds = text_and_seeds("Chinese")
    raw = [sentence.replace(" ", "") for sentence in text]
    with pytest.raises(InputError, match=r"no spaces between its words.*lists of tokens"):
        fstpattern.expand(raw, seeds)
    (tmp_path / "t.conll").write_text("\n\n".join(sentence.replace(" ", "\n") for sentence in text), "utf-8")
    run = fstpattern.expand(tmp_path / "t.conll", seeds)
    assert set(names_of(run["a"])) == {"乌鲁木齐", "成都"}
    with pytest.warns(InputWarning, match="no spaces between its words"):
        assert fstpattern.apply(run, raw) == []
