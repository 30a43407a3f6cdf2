"""Words that say nothing by themselves. Blanks part the entries, and "_" is a blank within one."""

from everwhen.text.languages import Language

STOP_WORDS: dict[Language, str] = {
    "en": """a an the and or but so of to for with by from as about into onto over up down out off than then that this
        these those there here it they he she you him them his her their its your i we me us my our who which what when
        where while because since until after before per every each all any some both very really just quite only always
        usually often still already yet own through via around mr mrs ms dr how if such more much many lot also too in
        on at under behind near inside am is are was were be been being has have had do does did will can must get gets
        got not no never without now nowadays again new finally recently lately anymore""",
    "de": """der die das den dem des ein eine einen einem einer eines und oder aber von vom zu zum zur für mit nach aus
        über um als wie bis seit ab pro je per durch gegen dass weil wenn denn dann da dort hier es er sie du ihm ihn
        ihnen man sich so sehr ganz nur immer meist oft noch schon bereits jede jeden jeder jedes alle alles diese
        dieser dieses diesen diesem ins vor herr dr gern gerne doch mal etwa mehr was wer wo beim uhr in im am an auf
        bei unter neben hinter sein seine seinen seinem seiner ihr ihre ihren ihrem ihrer dein deine ich wir mich mir
        uns mein meine meinen meinem meiner unser unsere unseren unserem unserer ist sind bin hat habe hab haben hatte
        war waren wird werden wurde wurden worden kann können muss müssen darf nicht nie kein keine keinen ohne jetzt
        nun inzwischen mittlerweile wieder neu neue neuer neues neuen""",
    "es": """el la los las un una unos unas y e o u pero de del a al en con por para desde hasta entre sobre como que
        porque cuando donde lo le les se te él ella ellos usted tú este esta estos estas ese esa eso esto muy más tan
        solo siempre todavía aún cada todo toda todos todas mucho mucha muchos muchas sido aquí allí sr sra don doña dr
        dra durante tras después antes sí su sus tus yo me nos mi mis nuestro nuestra nuestros nuestras es son están
        soy somos estoy estamos he hemos ha han hay había fue era tiene tienen tengo tenemos puede pueden puedo debe
        sigue no nunca sin ningún ninguna ahora ya nuevo nueva""",
    # Few single characters, since most are also part of other words.
    "zh": """的 了 是 在 和 吗 呢 吧 啊 呀 我 你 您 他 她 它 我们 你们 他们 咱们 这个 那个 一个 或者 但是 非常 比较 仍然
        一直 正在 通常 一般 平时 总是 因为 所以 自己 一下 什么 可以 没有 不再 现在 已经 最近""",
}

# Greetings, thanks and assent.
PLEASANTRIES: dict[Language, str] = {
    "en": """hi hello hey hiya howdy good_(?:morning|afternoon|evening|night) bye goodbye see_you see_ya take_care
        thanks thank_you thx ty cheers many_thanks ok okay okey k kk alright all_right got_it noted understood cool
        great nice perfect awesome sounds_(?:good|great) no_problem no_worries you're_welcome my_pleasure lol ha(?:ha)+
        hehe hm+ oh ah wow how_are_you how's_it_going have_a_(?:good|nice|great)_(?:day|one|weekend|evening) i_see
        talk_(?:soon|later|to_you_later) much_appreciated appreciated appreciate_it makes_sense""",
    "de": """hallo moin servus grüß_(?:dich|gott) guten_(?:morgen|tag|abend) gute_nacht tschüss? ciao auf_wiedersehen
        bis_(?:bald|dann|später) danke dankeschön (?:vielen|besten|herzlichen|lieben)_dank bitte bitteschön
        gerne?_geschehen alles_klar in_ordnung verstanden super prima toll perfekt klasse kein_problem ach_so aha
        schönen_(?:tag|abend) schönes_wochenende (?:viele|liebe)_grüße wie_geht's wie_geht_es_(?:dir|ihnen)
        klingt_gut""",
    "es": """hola buenas buenos_días buenas_(?:tardes|noches) adiós chao hasta_(?:luego|pronto|la_próxima) nos_vemos
        gracias (?:muchas|muchísimas|mil)_gracias de_nada vale de_acuerdo entendido perfecto genial estupendo muy_bien
        ja(?:ja)+ jeje qué_tal cómo_estás saludos un_(?:saludo|abrazo) buen_(?:día|fin_de_semana) no_hay_de_qué""",
    "zh": """你好 您好 大家好 嗨 哈喽 早上好 早安 下午好 晚上好 晚安 再见 拜拜 回头见 谢谢 多谢 感谢 谢了 辛苦了 不客气
        不用谢 没关系 没问题 好的 好吧 好嘞 收到 明白 知道了 了解 嗯 哦 噢 哈哈 呵呵 嘿嘿 太好了 太棒了""",
}

# What may stand beside a pleasantry, and adds nothing to it.
PADDING = """so very much a_lot again there all everyone then later soon and you too that's well really for_the_help
    schön sehr dir ihnen euch dann noch nochmal und zusammen na gut für_die_hilfe pues bueno y a_ti a_todos por_todo
    por_la_ayuda entonces muy_amable 你 您 啦 啊 呀 了 哈 非常 那 大家"""
