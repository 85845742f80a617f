"""The passages here are model-written. Each has one topic about bees and one about trains."""

import pytest

from subtopic import Document, segment
from subtopic.exceptions import ParameterError, UnsupportedLanguageError
from subtopic.methods import C99, TextTiling
from subtopic.text.language import detect_language, validate_language

TOPICS = {
    "es": (
        "Las abejas viven en una colmena. La reina pone huevos en la colmena. Las abejas recogen "
        "néctar de las flores. Con el néctar, las abejas hacen miel. La miel alimenta a la reina. "
        "Sin flores no hay miel en la colmena.",
        "El tren sale de la estación a la una. Los billetes se compran en la estación. El revisor "
        "pide los billetes en el tren. Cada vagón del tren tiene cien asientos. El revisor recorre "
        "el vagón. Los billetes indican los asientos.",
    ),
    "de": (
        "Die Bienen leben im Stock. Die Königin legt Eier im Stock. Die Bienen sammeln Nektar "
        "von den Blüten. Aus dem Nektar machen die Bienen Honig. Der Honig ernährt die Königin. "
        "Ohne Blüten gibt es keinen Honig im Stock.",
        "Der Zug verlässt am 3. Mai den Bahnhof. Die Fahrkarten kauft man am Bahnhof. Der "
        "Schaffner prüft die Fahrkarten im Zug. Jeder Wagen im Zug hat viele Sitze. Der Schaffner "
        "geht durch den Wagen. Die Fahrkarten nennen die Sitze.",
    ),
    "ru": (
        "Пчёлы живут в улье. Матка откладывает яйца в улье. Пчёлы собирают нектар с цветов. Из "
        "нектара пчёлы делают мёд. Мёд кормит матку. Без цветов в улье нет мёда.",
        "Поезд уходит с вокзала в восемь. Билеты покупают на вокзале. Проводник проверяет билеты в "
        "поезде. В каждом вагоне поезда сто сидений. Проводник идёт по вагону. На билетах указаны "
        "сиденья.",
    ),
    "zh": (
        "蜜蜂住在蜂巢里。蜂王在蜂巢里产卵。蜜蜂从花朵上采集花蜜。蜜蜂用花蜜酿成蜂蜜。"
        "蜂蜜是蜂王的食物。没有花朵，蜂巢里就没有蜂蜜。",
        "火车八点离开车站。乘客在车站购买车票。列车员在火车上检查车票。火车的每节车厢有一百个座位。"
        "列车员走过车厢。车票上写着乘客的座位。",
    ),
    "ja": (
        "蜜蜂は巣箱に住んでいます。女王は巣箱で卵を産みます。蜜蜂は花から花粉を集めます。"
        "蜜蜂は花粉と蜂蜜を蓄えます。蜂蜜は女王の食料です。花粉がなければ巣箱に蜂蜜はありません。",
        "電車は八時に東京駅を出ます。切符は東京駅で買います。車掌は電車で切符を調べます。"
        "電車の車両には座席があります。車掌は車両を歩きます。切符には座席が書いてあります。",
    ),
    "ar": (
        "يعيش النحل في الخلية. تضع الملكة البيض في الخلية. يجمع النحل الرحيق من الأزهار. يصنع "
        "النحل العسل من الرحيق. تتغذى الملكة على العسل. لا يوجد العسل في الخلية من دون الأزهار.",
        "يغادر القطار المحطة في الصباح. تباع التذاكر في المحطة. يفحص المفتش التذاكر في القطار. في "
        "كل عربة من القطار مئة مقعد. يمر المفتش في كل عربة. على التذاكر رقم كل مقعد.",
    ),
    "hi": (
        "मधुमक्खियाँ छत्ते में रहती हैं। रानी छत्ते में अंडे देती है। मधुमक्खियाँ फूलों से रस लेती हैं। "
        "रस से मधुमक्खियाँ शहद बनाती हैं। शहद रानी का भोजन है। फूलों के बिना छत्ते में शहद नहीं होता।",
        "रेलगाड़ी आठ बजे स्टेशन से चलती है। टिकट स्टेशन पर मिलते हैं। निरीक्षक रेलगाड़ी में टिकट देखता है। "
        "रेलगाड़ी के हर डिब्बे में सौ सीटें हैं। निरीक्षक डिब्बे में घूमता है। टिकट पर सीटें लिखी होती हैं।",
    ),
}


@pytest.mark.parametrize("language", TOPICS)
def test_each_language_is_found_split_and_titled_in_its_own_words(language):
    topics = segment(" ".join(TOPICS[language]))
    assert topics.document.language == language
    assert len(topics.document.units) == 12
    assert [topic.text for topic in topics] == list(TOPICS[language])
    assert all(topic.keywords[0].lower() in topic.text.lower() for topic in topics)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Hi",
        "Budget review. Kubernetes upgrade. Hiring plan. Office move.",
        "TODO: fix data export. Die casting quote due. Van rental.",
        "José and Zoë met at the café, and they spoke of 北京.",
        "def main(argv): return os.path.join(root, name)",
    ],
)
def test_terse_or_mixed_english_is_english(text):
    assert detect_language(text) == "en"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ფუტკრები სკაში ცხოვრობენ და თაფლს აკეთებენ.", "ka"),
        ("Pszczoły zbierają nektar z kwiatów.", "pl"),
        ("Hola, buenos días a todos", "es"),
        ("DIE BIENEN LEBEN IM STOCK\nUND SAMMELN NEKTAR \ud800", "de"),
        ("你好", "zh"),
    ],
)
def test_short_text_is_identified_and_its_code_is_valid(text, expected):
    assert detect_language(text) == validate_language(expected)


def test_the_language_can_be_given():
    text = " ".join(TOPICS["es"])
    assert segment(text, language="pt").document.language == "pt"
    assert segment(Document.from_text(text), language="en").document.language == "en"


@pytest.mark.parametrize("language", ["spanish", "jp", "", 3])
def test_an_invalid_language_code_is_rejected(language):
    with pytest.raises(ParameterError, match=f"ISO 639-1 code .* not {language!r}"):
        segment("Rain fell.", language=language)


@pytest.mark.parametrize("method", [C99(vectors=True), TextTiling(thesaurus=True)])
def test_english_resources_reject_other_languages(method):
    with pytest.raises(UnsupportedLanguageError, match="not English"):
        segment(" ".join(TOPICS["es"]), method)
