"""The few words that the comparison knows. Every other word must be the same in both sentences.

Blanks part the entries, "_" is a blank within one, and "|" joins the words for one step of a series.
"""

from typing import Literal

# The words of each kind in English, German, Spanish and Chinese.
Lists = tuple[str, str, str, str]
Kind = Literal[
    "article", "indefinite", "be", "was", "do", "have", "light", "holding", "prefer", "place", "of", "from", "to",
    "now", "not", "no longer", "instead", "change", "succeed", "kept", "placed", "scale", "reached", "unsure",
    "deictic", "other",
]  # fmt: skip

KINDS: dict[Kind, Lists] = {
    "article": ("the 's", "der die das den dem des im am zum zur vom", "el la los las al del", "的"),
    "indefinite": ("a an any", "ein eine einen einem einer", "un una", "一个"),
    "be": ("is are am has_been have_been", "ist sind bin", "es son soy está están estoy ha_sido han_sido", "是 正在"),
    "was": ("was were", "wurde wurden", "fue fueron", ""),
    "do": ("do does", "worden", "se", "了 把"),
    "have": ("has have", "hat habe haben", "ha he han hemos tiene tienen tengo tenemos", "有"),
    # Verbs that say only that a subject has a value.
    "light": (
        "use uses using called named cost costs weigh weighs",
        "nutze nutzt nutzen verwendet heißt kostet beträgt wiege wiegt",
        "uso usa usan usamos llama cuesta pesa",
        "用 使用 叫 体重",
    ),
    # Verbs that say which grade someone has.
    "holding": (
        "has have wear wears work works play plays use uses",
        "hat habe trägt trage arbeitet arbeite spielt geht besucht",
        "tiene tengo usa uso lleva calza trabaja juega cursa",
        "上 读 念 穿 处于 在 留 用 使用",
    ),
    "prefer": ("prefer prefers", "bevorzuge bevorzugt", "prefiero prefiere", "更喜欢 偏好"),
    "place": ("in on at under behind", "in im an am auf bei beim unter hinter", "en bajo debajo_de detrás_de", "在"),
    "of": ("of as for", "von vom als für", "de del como para", ""),
    "from": ("from", "von vom", "de del", "从 由"),
    "to": ("to", "auf zu zum zur nach in", "a al", "到 至 为 成"),
    "now": ("now again already", "jetzt nun inzwischen wieder bereits", "ahora ya de_nuevo", "现在 已经 已"),
    "not": ("not no", "nicht kein keine keinen", "no", "不 没"),
    "no longer": (
        "no_longer any_more anymore any_longer stepped_down_as resigned_as stepped_down_from",
        "nicht_mehr nicht_länger mehr",
        "ya_no",
        "不再",
    ),
    "instead": ("instead_of", "statt anstatt anstelle_von", "en_vez_de en_lugar_de", "而不是"),
    "change": (
        """switched changed moved migrated renamed rescheduled postponed upgraded downgraded raised increased lowered
        reduced cut rose risen fell fallen dropped grew grown went_up gone_up went_down gone_down is_up is_down am_down
        are_up are_down""",
        """gewechselt umgestiegen umgestellt geändert umbenannt verschoben verlegt migriert erhöht gesenkt reduziert
        gestiegen gesunken abgenommen zugenommen""",
        "cambiado cambió cambié cambiamos pasado pasó migrado migró subido subió bajado bajó aumentado reducido",
        "改 换 切换 迁移 调整 更名 改名 升级 涨 降 提高 降低 增加 减少 瘦",
    ),
    "succeed": ("replaced succeeded took_over_from taken_over_from", "abgelöst", "sustituido_a sustituyó_a", "接替"),
    # What a thing is in one place at a time, and what it is in one place if the newer sentence says "now".
    "kept": ("is_kept is_parked is_hidden", "parkt", "se_guarda está_guardado está_guardada está_aparcado", "放 停 藏"),
    "placed": ("sleeps sits rehearses", "liegt steht hängt schläft sitzt probt", "duerme ensaya", "睡"),
    # Nouns of which a subject has one value.
    "scale": (
        "grade year semester trimester level size stage phase tier plan league division belt shift mode theme hair",
        """klasse stufe größe schuhgröße steuerklasse pflegegrad semester lehrjahr phase tarif liga modus gürtel haare
        vertrag""",
        "curso grado nivel talla fase etapa plan tarifa división cinturón turno modo semestre trimestre pelo contrato",
        "年级 级 码 班 模式 阶段 套餐 会员",
    ),
    # States that last once they are reached, so that "was repaired" speaks of the present.
    "reached": (
        "repaired fixed approved granted rejected denied delivered",
        "repariert behoben genehmigt bewilligt abgelehnt zugestellt geliefert",
        "reparado reparada arreglado arreglada aprobado aprobada rechazado rechazada entregado entregada",
        "",
    ),
    # Wishes, conditions, the past and the future, parts, additions and further clauses.
    "unsure": (
        """, ; : ( " and or but that which who because when while if unless whether might may could would should will
        must can being be had did used_to maybe perhaps probably apparently almost nearly temporarily sometimes often
        always usually some many most few all only also too another other there says said thinks available offered""",
        """, ; : ( " und oder aber dass weil wenn falls ob könnte soll sollte will wird werden muss kann können
        war waren hatte früher vielleicht wahrscheinlich angeblich fast vorübergehend manchmal oft immer meist manche
        einige viele alle nur auch außerdem zusätzlich andere weitere man sagt glaubt verfügbar erhältlich""",
        """, ; : ( " y o pero que porque cuando si quizá quizás tal_vez probablemente casi podría debe puede pueden será
        ser siendo era estaba antes temporalmente a_veces siempre algunos algunas muchos todos solo también además otro
        otra hay dice cree disponible""",
        """, ; : ( " 和 或 但 如果 可能 也许 打算 计划 想 要 会 将 该 得 待 可以 能 曾 以前 据说 听说 好像 差点 暂时
        有时 经常 总是 有些 有的 很多 一些 部分 所有 只 也 还 又 其他 说""",
    ),
    # These mean something else each time that they are said.
    "deictic": (
        "he she it they this these those today tonight yesterday tomorrow ago last next",
        "er sie es diese dieser dieses heute gestern morgen letzte letzten nächste nächsten",
        "ella ellos ellas hoy ayer anoche próximo próxima",
        "他 她 它 今天 昨天 明天 今晚 上周 下周",
    ),
    # Only keeps a Chinese word from being cut.
    "other": ("", "", "", "会议 会计 需要 主要 重要 功能 性能 用户 费用 不锈钢 上班 上线"),
}

# Each line holds states of which a thing has one. They count as the predicate alone.
STATES: Lists = (
    """broken|faulty|out_of_order working|fixed|repaired
    ill|sick healthy|recovered
    pending|under_review approved|granted rejected|denied
    in_transit|on_its_way delivered
    open closed
    allowed|permitted banned|forbidden
    enabled disabled
    in_stock sold_out|out_of_stock
    vacant occupied|rented_out
    full-time part-time""",
    """kaputt|defekt|außer_betrieb repariert|behoben|funktioniert|läuft
    krank gesund|genesen
    in_bearbeitung|ausstehend genehmigt|bewilligt abgelehnt
    unterwegs zugestellt|geliefert
    offen|geöffnet geschlossen|gesperrt
    erlaubt verboten
    aktiviert deaktiviert
    vorrätig|auf_lager ausverkauft
    vollzeit teilzeit""",
    """rot|averiad|estropead reparad|arreglad|funciona
    enferm san|recuperad
    pendiente|en_trámite aprobad|concedid rechazad|denegad
    en_camino entregad
    abiert cerrad
    permitid prohibid
    activad desactivad
    en_stock agotad
    vací alquilad|ocupad""",
    """坏 修好|修复
    生病|住院 康复|出院
    审核|审核中|审批中 批准|获批|批下来 驳回|被拒
    配送|运输中 送达|签收
    开启|开放 关闭
    有货 缺货|售罄
    全职 兼职""",
)

# Each line holds the steps of a scale. They count beside a scale's noun, or as what someone prefers.
GRADES: Lists = (
    """bronze silver gold platinum
    low medium high
    short|brief long|detailed
    light dark
    early|morning late|evening night
    white yellow orange green blue brown black""",
    """bronze silber gold platin
    niedrig mittler hoh|hoch
    kurz|knapp lang|ausführlich
    hell dunkl|dunkel
    befristet unbefristet
    weiß gelb grün blau braun schwarz""",
    """bronce plata oro platino
    baj medi alt
    cort|breve larg|detallad
    clar oscur
    temporal indefinid
    blanc amarill naranja verde azul marrón negr""",
    """普通 银卡 金卡 白金 钻石
    简短|简洁 详细
    浅色 深色
    早|白 晚|夜""",
)
# What the words of a series may end in.
ENDINGS: Lists = ("", "e en em er es", "o a os as s", "")

# How often something is done, as a count and a period. A period's adverb is among its words.
PERIODS: Lists = (
    "day|daily week|weekly month|monthly quarter|quarterly year|yearly|annually",
    "tag|täglich woche|wöchentlich monat|monatlich quartal|vierteljährlich jahr|jährlich",
    "día|diariamente semana|semanalmente mes|mensualmente trimestre|trimestralmente año|anualmente",
    "天 周 月 季度 年",
)
# For a key. `count` is missing where it is one or left open.
FREQUENCIES: Lists = (
    r" (?:(?P<count>once|twice|\d+ times) (?:an?|per) |every |(?=\w+ly$))(?P<period>\w+)$",
    r" (?:(?P<count>\w+ ?mal) (?:am |im |pro |die )?|jede[ns]? |(?=\w+lich(?: \w+)?$))(?P<period>\w+)",
    r" (?:(?P<count>una vez|\d+ veces) (?:al|a la|por) |cada |(?=\w+mente$))(?P<period>\w+)$",
    r"每个?(?P<period>季度|.)(?=\D{0,4}\d+次)",
)
