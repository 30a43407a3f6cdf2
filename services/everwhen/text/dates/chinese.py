"""Chinese date phrases, in simplified characters; `tokens` folds the traditional ones."""

from everwhen.text.dates.grammar import Language, numbered, parts, rule, seasons, word_set, words
from everwhen.text.dates.periods import Grain
from everwhen.text.dates.phrases import Meaning, Relation

_WEEKS = ("周", "星期", "礼拜")

_WORDS = {
    "NEAR_DAY": words("今天|今日|今晚|今早|今夜|今晨", unit=Grain.DAY, shift=0)
    | words("昨天|昨日|昨晚|昨夜", unit=Grain.DAY, shift=-1)
    | words("前天|前晚", unit=Grain.DAY, shift=-2)
    | words("大前天", unit=Grain.DAY, shift=-3)
    | words("明天|明日|明晚|明早", unit=Grain.DAY, shift=1)
    | words("后天", unit=Grain.DAY, shift=2)
    | words("大后天", unit=Grain.DAY, shift=3),
    "NEAR_YEAR": words("今年|本年度", unit=Grain.YEAR, shift=0)
    | words("去年|上一年", unit=Grain.YEAR, shift=-1)
    | words("前年", unit=Grain.YEAR, shift=-2)
    | words("大前年", unit=Grain.YEAR, shift=-3)
    | words("明年|下一年", unit=Grain.YEAR, shift=1)
    | words("后年", unit=Grain.YEAR, shift=2),
    "NOW": words("现在|今", unit=Grain.DAY, shift=0),
    "DAYS": words("天", unit=Grain.DAY),
    "DAY_MARK": words("日|号"),
    "WEEK": words("|".join(_WEEKS), unit=Grain.WEEK),
    "ONE_MONTH": words("月", unit=Grain.MONTH),
    "YEAR": words("年", unit=Grain.YEAR),
    "OTHER_UNIT": words("季度", unit=Grain.QUARTER),
    "WEEKDAY": {
        week + day: fields for week in _WEEKS for day, fields in numbered("weekday", "一 二 三 四 五 六 日").items()
    }
    | words("星期天|礼拜天", weekday=7),
    "WEEKEND": words("周末", weekend=True),
    "SEASON": seasons("春天|春季", "夏天|夏季", "秋天|秋季", "冬天|冬季"),
    "HALF_YEAR": numbered("half", "上半年|前半年 下半年|后半年"),
    "SHIFT": words("上|上个|上一|上一个", shift=-1)
    | words("上上|上上个", shift=-2)
    | words("这|这个|这一|本", shift=0)
    | words("下|下个|下一|下一个", shift=1)
    | words("下下|下下个", shift=2),
    "ROLL": words("过去|过去的|最近|最近的|近", shift=-1) | words("未来|未来的|接下来|接下来的|今后", shift=1),
    "AGO": words("前|以前|之前", shift=-1) | words("后|以后|之后", shift=1),
    "FEW": words("几", count=2, spread=3),
    "HALF": words("半年", unit=Grain.MONTH, count=6) | words("半个月", unit=Grain.DAY, count=15),
    "PART": parts("初|上旬|年初|月初", "中旬|年中|月中", "底|末|下旬|年底|年末|月底|月末") | parts("上半月", "下半月"),
    "EDGE_PART": parts("初", "", "底|末"),
    "FIRST_OR_LAST": words("前|头", nth=1) | words("最后", nth=-1),
    "BOUND": words("前|以前|之前", relation=Relation.BEFORE)
    | words("后|以后|之后", relation=Relation.AFTER)
    | words("以来|起|至今|或之后|或以后|及之后|及以后", relation=Relation.SINCE)
    | words("为止|或之前|或以前|及之前|及以前", relation=Relation.UNTIL),
    "LEADING_BOUND": words("自从", relation=Relation.SINCE) | words("截至|截止到|直到", relation=Relation.UNTIL),
    "TO": words("到|至|-|~|直到"),
    # Dates of the lunar calendar are not converted, and must not pass for solar ones.
    "LUNAR": words("农历|阴历|旧历|闰"),
}

_RULES = (
    rule("YEAR_NUMBER", "N_LIKELY_YEAR|N_ZERO_YEAR 年"),
    rule("OF_YEAR", "YEAR_NUMBER|NEAR_YEAR 的?"),
    rule("MONTH", "N_MONTH 月 份?"),
    rule("DAY", "N_DAY DAY_MARK"),
    rule("LENGTH", "N_COUNT DAYS|WEEK|YEAR", "N_COUNT 个 WEEK|ONE_MONTH|OTHER_UNIT", "HALF"),
    rule("SOME", "FEW DAYS|WEEK|YEAR", "FEW 个 WEEK|ONE_MONTH"),
    rule("YEAR_PART", "第? N_QUARTER 季度", "HALF_YEAR|MONTH"),
    rule("DATE", "OF_YEAR? MONTH DAY", "N_YEAR|N_SHORT_YEAR 年 MONTH DAY", "SHIFT ONE_MONTH 的? DAY", "DIGIT_DATE"),
    rule(
        "POINT",
        "NEAR_DAY|NEAR_YEAR|YEAR_NUMBER|WEEKDAY|WEEKEND|YEAR_PART|DIGIT_QUARTER",
        "DATE WEEKDAY?",
        "OF_YEAR YEAR_PART|SEASON",
        "N_YEAR|N_SHORT_YEAR 年 MONTH",
        "SHIFT WEEK|ONE_MONTH|OTHER_UNIT",
        "SHIFT WEEK 的? WEEKDAY|WEEKEND",
        "这个|上个|下个 SEASON",
        "LENGTH|SOME AGO",
        means=Meaning.NAMED,
    ),
    # 上周五 is the Friday of last week, not the latest Friday.
    rule("POINT", "SHIFT WEEKDAY|WEEKEND", means=Meaning.NAMED, unit=Grain.WEEK),
    rule("POINT", "NEAR_YEAR 的? 今天", "LENGTH AGO 的 今天", means=Meaning.NAMED, to_the_day=True),
    rule("THIS_UNIT", "YEAR|ONE_MONTH", means=Meaning.NAMED, shift=0),
    rule("SLICE", "POINT 的? PART", "THIS_UNIT EDGE_PART", means=Meaning.PART),
    rule(
        "SLICE",
        "POINT 的? 第 N_NTH 个? DAYS|WEEK|ONE_MONTH|WEEKDAY|WEEKEND",
        "POINT 的? FIRST_OR_LAST LENGTH",
        "POINT 的? FIRST_OR_LAST 一 个 WEEKDAY|WEEKEND",
        means=Meaning.NTH,
    ),
    rule("DAY_ONLY", "DAY", means=Meaning.NAMED),
    rule("TODAY", "NOW", means=Meaning.NAMED),
    rule("YEAR_ONLY", "N_LIKELY_YEAR", means=Meaning.NAMED),
    rule("MONTH_ONLY", "N_MONTH", means=Meaning.NAMED),
    rule("DAY_POINT", "DATE", means=Meaning.NAMED),
    rule("MONTH_POINT", "MONTH", means=Meaning.NAMED),
    rule("DAY_NUMBER", "OF_YEAR? MONTH N_DAY", means=Meaning.NAMED),
    rule("MENTION", "POINT|SLICE", "~在 SEASON"),
    rule("MENTION", "POINT|SLICE BOUND", means=Meaning.BOUND),
    rule("MENTION", "LEADING_BOUND POINT|SLICE", means=Meaning.BOUND),
    rule("MENTION", "ROLL LENGTH|SOME", means=Meaning.ROLLING),
    rule("MENTION", "这|前 SOME", means=Meaning.ROLLING, shift=-1),
    rule(
        "MENTION",
        "从? POINT|SLICE TO POINT|SLICE|TODAY",
        "从? DAY_POINT|DAY_NUMBER TO DAY_ONLY",
        "从? YEAR_ONLY TO POINT",
        "从? MONTH_ONLY TO MONTH_POINT",
        "POINT|SLICE 和|与 POINT|SLICE 之 间",
        means=Meaning.RANGE,
    ),
    rule(
        "MENTION",
        "每 个|逢? WEEKDAY|WEEKEND",
        "每 年 的? MONTH DAY?",
        "每 YEAR|ONE_MONTH",
        "LUNAR OF_YEAR? MONTH DAY?",
        "OF_YEAR LUNAR MONTH DAY?",
        "MONTH 初 N",
        "公 元 前 N 年",
        "N 个? WEEK 一|二|三|四|五|六",
        "后 天 性",
        "N FEW DAYS|YEAR",
        "《 NEAR_DAY",
        "正月|腊月 初? N",
        means=Meaning.NO_DATE,
    ),
)

CHINESE = Language(
    name="zh",
    words=_WORDS,
    rules=_RULES,
    triggers=("NEAR_DAY", "NEAR_YEAR", "DAYS", "WEEK", "ONE_MONTH", "YEAR", "OTHER_UNIT", "SEASON"),
    markers=word_set("的|了|是|我|在"),
    ahead=r"[将將]|打算|[计計][划劃]|安排|[准準][备備]|要(?:去|做|[开開]|[来來])|[会會](?:去|做|有|在)",
    back=r"[了过過]",
)
