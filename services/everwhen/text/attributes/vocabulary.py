"""The words that show how many values an attribute has, in each language."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Vocabulary:
    """Words are spelt as the language spells them, and parted by commas."""

    # Nouns, in the singular, that have one value at a time however they are qualified: "monthly hosting price".
    heads: str
    # Words that pick one out of several: "favourite".
    selectors: str
    # Words that allow several values whatever the head: "previous address". In German, the beginnings of words.
    spoilers: str


def listed(words: str) -> list[str]:
    return [word.strip() for word in words.split(",") if word.strip()]


ENGLISH = Vocabulary(
    heads="""price, cost, fee, rate, salary, rent, budget, balance, limit, quota, threshold, timeout, deadline, status,
        priority, version, address, email, phone number, level, tier, count, size, duration, capacity, frequency,
        password, due date, start date, end date, expiry date, expiration date, renewal date, release date,
        opening time, closing time, start time, end time, account number, customer number, room number, time zone""",
    selectors="favourite, favorite, preferred, primary, main, default",
    spoilers="""previous, former, past, prior, old, earlier, historical, other, another, additional, alternative,
        alternate, secondary, extra, known, possible, potential, proposed, suggested, candidate, supported, allowed,
        accepted, available, compatible, affected, tested, blocked, banned, visited, offered, quoted, missed, ip, mac,
        wallet, and, or, not, no, likes, dislikes, has, uses, sent, received, paid, skill""",
)
GERMAN = Vocabulary(
    heads="""Preis, Gebühr, Stundensatz, Tagessatz, Steuersatz, Zinssatz, Monatsgehalt, Jahresgehalt, Miete, Budget,
        Kontostand, Limit, Frist, Status, Priorität, Version, Adresse, Anschrift, Telefonnummer, Kundennummer,
        Kontonummer, Stufe, Anzahl, Größe, Dauer, Kapazität, Passwort, Mitgliedsbeitrag, Monatsbeitrag, Ablaufdatum,
        Lieferdatum""",
    selectors="Lieblings, bevorzugt, Haupt, Standard, primär",
    spoilers="""früher, ehemalig, vorherig, bisherig, alte, weitere, andere, zusätzlich, alternativ, zweit, bekannt,
        möglich, unterstützt, erlaubt, verfügbar, betroffen, gesperrt, gewonnen, Literatur, Nobel, Filmpreis, oder,
        nicht, kein""",
)
SPANISH = Vocabulary(
    heads="""precio, coste, costo, tarifa, cuota, salario, sueldo, alquiler, presupuesto, saldo, límite, plazo, estado,
        prioridad, dirección, teléfono, nivel, tamaño, duración, capacidad, frecuencia, contraseña""",
    selectors="favorito, favorita, preferido, preferida, principal, predeterminado, predeterminada",
    spoilers="""anterior, antiguo, antigua, previo, previa, pasado, pasada, otro, otra, adicional, alternativo,
        alternativa, secundario, secundaria, conocido, conocida, posible, propuesto, propuesta, permitido, permitida,
        visitado, visitada, y, o""",
)
CHINESE = Vocabulary(
    heads="""价格, 单价, 费率, 会员费, 月费, 年费, 工资, 月薪, 年薪, 租金, 预算, 余额, 限额, 额度, 截止日期, 到期日,
        状态, 优先级, 版本, 地址, 电话, 邮箱, 等级, 级别, 数量, 人数, 密码, 运营商""",
    selectors="最喜欢的, 最爱的, 首选, 默认, 主力",
    spoilers="以前, 之前, 曾, 旧, 原, 历史, 过去, 其他, 备用, 备选, 可能, 支持, 允许, 兼容, 可用, 受影响, 和, 或",
)

IRREGULAR_PLURALS = frozenset({"people", "children", "men", "women", "media", "criteria", "staff"})
# German nouns whose plural differs from the singular, so that "Lieblings…" with one of them is one thing.
SELECTED_NOUNS = """Farbe, Sprache, Buch, Film, Lied, Band, Getränk, Gericht, Restaurant, Tier, Sport, Stadt, Ort,
    Autor, Editor, Kontakt, Kanal, Konto, Wohnsitz, Zahlungsart, Anrede, Währung"""
