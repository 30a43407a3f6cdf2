"""English grammar and word classes."""

import re

from everwhen.text.numbers import english_cardinals
from everwhen.understanding.rules.statements.language import Language, classes, words

_SCHEDULE = "open close start begin end finish expire renew run meet happen occur launch ship arrive reset wake get"
_ADDING = """support accept offer sell know teach visit serve include contain speak like love collect grow supply stop
    integrate cover stock attend follow read write watch practise practice volunteer keep administer maintain review
    mentor coach advise operate deliver provide export import train swim cook work treat handle trade invest ride"""
_OTHER = """want need require allow permit take pay owe charge hold seat fit store retain send receive report make spend
    save sleep smoke commute travel walk drive fly rent lease bill invoice sit stay point connect listen log back cost
    last measure produce process approve sign audit insure wear leave depart go do give return time use own have eat
    drink play live exercise employ limit expect accrue deploy build call check retry cache sync publish host share"""
_STATIVE = "enjoy adore hate dislike prefer reside study earn manage lead weigh suffer come belong depend rely oversee"
_VERBS = frozenset(f"{_SCHEDULE} {_ADDING} {_OTHER} {_STATIVE} head bank subscribe".split())


def _third(verb: str) -> str:
    irregular = {"am": "is", "are": "is", "were": "was", "have": "has", "don't": "doesn't", "haven't": "hasn't"}
    if verb in irregular or verb not in _VERBS:
        return irregular.get(verb, verb)
    if verb.endswith("y") and verb[-2] not in "aeiou":
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith(("ch", "sh", "ss", "o")) else "s")


def _forms(verbs: str) -> str:
    return words(" ".join(f"{verb} {_third(verb)}" for verb in verbs.split()))


_FIRST_PERSON = re.compile(
    r"\b(?:I|[Ww]e|^i|^(?:[Tt]he u|U)ser)(?:('m|'re|'ve)|(?= ))"
    r"((?: (?:\w+ly|now|still|also|just|never|always|often|no longer))*)( [a-z']+)?"
)
_POSSESSIVE = re.compile(r"\b(?:[Mm]y|[Oo]ur|(?:[Tt]he u|^U)ser's)(?= )")
_OBJECT = re.compile(r"(?<= )(?<!the )(?:me|us)\b(?!-)")


def _third_person(text: str, name: str) -> str:
    def subject(match: re.Match[str]) -> str:
        clitic, adverbs, verb = match[1], match[2], match[3] or ""
        before = text[: match.start()].split()
        if match[0][0] == "I" and len(before) > 1 and before[-1].istitle() and before[-1].isalpha():
            return match[0]  # a numeral, as in "Phase I"
        if clitic:
            return f"{name} {'has' if clitic.endswith('ve') else 'is'}{adverbs}{verb}"
        return f"{name}{adverbs}{verb and ' ' + _third(verb[1:])}"

    return _OBJECT.sub(name, _POSSESSIVE.sub(f"{name}'s", _FIRST_PERSON.sub(subject, text)))


_FORMS = {
    "cardinal": words(" ".join(word for word in english_cardinals() if word.isalpha())),
    "second_verb": f"and (?:Xself|he|she|it|we|they|you|{words(' '.join(map(_third, sorted(_VERBS))))}(?= .))",
    # For frames: verbs whose time is single, verbs whose objects add up, and words that give several values or one.
    "schedule_verbs": _forms(_SCHEDULE),
    "adding_verbs": _forms(_ADDING),
    "other_verbs": _forms(_OTHER) + r"|must|can",
}
_CLASSES = r"""
number: {digits}(?:k|m|bn)?(?: (?:thousand|million|billion))?|{cardinal}(?: hundred| thousand| million)?|zero|twice|once
month = January February March April May June July August September October November December Jan Feb Mar Apr Jun Jul
    Aug Sep Sept Oct Nov Dec
weekday: (?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day
period: (?:second|minute|hour|day|night|week|month|quarter|year)
past_verb = was were had did went came saw took made got gave said told bought sold paid met found left sent wrote ran
    won lost spent built began became drove flew ate drank spoke taught thought felt brought broke heard gone done seen
range: [ ]?– ?| to | and[ ]
day: (?:(?:the )?(?:\d\d?(?:st|nd|rd|th)?(?:{range}|-| until )(?:the )?)?\d\d?(?:st|nd|rd|th)? (?:of )?{month}
    |(?:(?:early|mid|late|end of|next|last)[ -])?{month}(?: \d\d?(?:st|nd|rd|th)?(?:(?:{range}|-)\d\d?(?:st|nd|rd
    |th)?(?! {month}))?(?![\d:]))?)(?:,? \d{4})?|(?:(?:next|this|last) )?{weekday}|\d{4}-\d\d-\d\d
    |\d\d?[/.]\d\d?[/.]\d{2,4}|Q[1-4](?: \d{4})?|(?:next|last|this) {period}|tomorrow|today|tonight|the \d\d?(?:st|nd|rd
    |th)(?! (?!of)\w)|(?:(?<=in )|(?<=until )|(?<=since )|(?<=till ))(?:19|20)\d\d(?! ?{unit}\b)
clock: \d\d?(?:[:.]\d\d)? ?[ap]\.?m\.?(?: UTC| CET)?|\d\d?:\d\d(?: UTC| CET)?|noon|midnight|{hour} o'clock|(?:(?<=at )
    |(?<=before )|(?<=after )|(?<=until )){hour}(?=$| (?:on|in|every|each|at|daily|during)\b)
hour: \d\d?|(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)
recurring: {weekday}s|weekdays|weekends|(?:every|each) (?:other )?(?:{weekday}|{period}|morning|evening)|daily|weekly
    |monthly|quarterly|yearly|annually|hourly|nightly
link: ,? (?:at |on |to |and |until )?| ?[-–] ?
per: (?:per|an?|each|every) {period}
purpose = for as
limit = before after until by within
conjunction: and(?= (?-i:[a-z]))
# What shows that a date comes only once.
calendar: \b{month}\b|\d[-/.]\d|\d{4}
frequency: (?:every|each) (?:other )?{period}|(?:dai|week|month|quarter|year|annual|hour|night)ly
# Verbs of orders and payments, and nouns of which one has several, each with its own date or number.
dealing: (?:order|buy|book|transfer|donate|send|lend|borrow|deposit|withdraw|refund|reserve|return)s?
needing: (?:need|require|allow)s?
occasion: \b(?:holiday|vacation|leave|days? off|trip|shift|absence)s?$|\b(?:order|invoice|booking|ticket
    |tracking) (?:number|reference|ID)$
ago: … ago
of: ~'s …
# Words that are surely verbs.
finite: is|are|am|was|were|has|have|had|did|does|(?-i:lives|likes|loves|hates|uses|owns|prefers|speaks|manages)
person: (?!\w{3,}(?:ist|ish|ese|olic)$)
people = wife husband (?:boy|girl)friend fiancée? mother father mom mum dad
modifier = initial final overall original total current average new old latest \w{3,}(?:ed|ional|nary)
relative = ago last next this yesterday today tonight tomorrow recently lately soon
# What says that a value takes the place of another, and that an amount is only a difference.
changes = now new instead changed from_now_on these_days as_of starting since
increment: (?:{changed}|(?:in|de)creases|rises|drops|(?:is|are) (?:up|down))(?: by)? [€$£]?{number}(?!.* to )
    |{number} ?{unit}?(?: {per})? (?:higher|lower|cheaper|extra|(?:more|less)(?=$| than| now| {per}))
event_lead_in: (?:(?:back )?in|on|about|around|over|almost) (?:the )?$
# What is no home, though one stays there; what is neither a home nor an employer; and what contains towns.
lodging = [hm]otel hostel inn resort airbnb hospital dorm hilton marriott hyatt sheraton ibis room suite
bill = invoice bill
no_home: ^(?:Project|Team) |\b(?:Club|Society|Committee|Choir|Party|Union)$
region = England Scotland Wales UK US USA America Holland Bavaria Catalonia Tuscany Ontario Queensland California Texas
    Florida Ohio Oregon Colorado Illinois Michigan Arizona Virginia Massachusetts \w+shire coast seaside countryside
    suburbs outskirts mountains (?:city_|town_)?cent(?:re|er) old_town
# What looks like a name and is none, and predicates such as "insured with" that are left to frames.
common: ^(?:English|German|French|Spanish) (?:countryside|town|village)|-(?-i:[a-z]+(?:ed|ant|ly))$
relational: (?:\w+ed|built|made|kept|held|sent|paid|run|written|set|done|taken|sold) (?:\w+ )*?(?:with|by|in|to|at|on|as
    |via|through|under|from|using)[ ]
pronoun = it its he she they you your his her their this$ that$ these$ those$
be: is|are|am|remains?|continues to be
did: (?:has |have )?
was: (?:was|were|got|has been|have been)[ ]
old: (?: from .+?)?
moved: (?:{was}|{did})(?:moved|relocated|transferred|switched)
changed = changed raised increased lowered reduced cut set updated postponed rescheduled delayed extended shortened
    pushed pushed_back moved_up moved_back shifted bumped upgraded downgraded rose risen fell fallen dropped went_up
    gone_up went_down gone_down grew grown decreased adjusted revised slipped reset doubled
department = sales marketing finance accounting engineering support legal HR IT compliance operations
host = AWS Azure GCP Hetzner Heroku Vercel Netlify DigitalOcean Google_Cloud Cloudflare OVH Fly\.io
premises = office warehouse shop store factory clinic studio meeting party conference workshop wedding server printer
    key keys car boat archive lab desk class retreat offsite event summit hackathon dinner company firm practice gym
# After a hedge, nothing in a sentence is asserted. A doubt is that, the past, or a further clause.
hedges = might maybe perhaps probably possibly if unless whether when whenever hopes? hopefully wish(?:es)? thinks?
    thought believes? says? said claims? heard guess suppose seems? apparently allegedly reportedly supposedly in_theory
    not_sure not_true one_day
doubts = {hedges} {increment} (?-i:may) could would should (?-i:will) shall because although though but while which who
    whose where why how what used_to formerly previously once_(?!an?|per|every|daily) wants?_to plans?_to planning_to
    going_to considering intends? supposed_to about_to please let's either neither nor nobody nothing or back_then
    at_the_time almost {unread}
unread: \w+'(?:ll|d)|won't|^(?:do|does|did|is|are|can|there|here)
# These leave the slot as it is.
change_words = now currently still instead again already just recently nowadays these_days at_the_moment right_now
    for_now at_present presently actually really anymore any_more any_longer from_now_on officially finally absolutely
    definitely totally (?-i:new)(?=_.+_(?:is|of)\b) (?<='s_)current (?<=the_)current
    (?<=the_)(?-i:new)(?=_(?:C[A-Z]O|owner|manager|lead|head))
additions: also|additionally|as well$|too$|in addition
# The group `ahead` marks a start that may lie ahead, and `span` a length of time, which "ago" makes a date of.
since: (?:since|(?P<ahead>as of|starting(?: from| in| on)?|effective|^from)) (?:{day}|yesterday|\d{4})(?: on)?
    |from (?:(?:today|tomorrow|next \w+)$|(?:{day}) on(?:wards)?$)|(?:(?<=\d )|(?<=euros )|(?<=dollars )|(?<=pounds )
    |(?<=hour ))from (?:{day})$|since (?P<span>(?:{number}|an?) (?:day|week|month|year)s?) ago
until: (?<!valid )(?<!runs )(?<!lasts )(?<!ed )(?<!open )(?<!run )(?:until|till) (?:the end of )?{day}
articles: the
indefinite: an?|another|one of(?: the)?|some
vague = it its this that these those he she they you your his her their them him there here something anything
    everything everyone someone stuff things? one(?!_) such to$ all both so_much ideas? suggestions? options? tips?
    advice ways? lots? bit more
# What shows that a phrase is no subject, and that a value runs on into another clause.
no_subject: (?<=. )(?:you|it|them|that|can|must|got)|(?:\w+'s|and|him|her|your|his|their|the)$
    |^(?:and|so|then|plus|\w{3,}ing (?:an?|the|up|on|to|with|those|your|Xself))
qualifiers = in on at for during with without from per over under when before after until since as by via to except
    every each only part-time full-time weekly daily monthly yearly annually remotely sometimes mostly today tonight
    tomorrow (?:this|next|last)_(?:week|month|year|summer|winter) {aside}
adverbs = usually often sometimes always mostly mainly only normally generally rarely occasionally typically
lead_ins = at on in for by the from of
# Heads of attribute nouns: with one value ("dentist"), with several ("sister"), and with a plain word as value.
single_nouns: (?:dentist|doctor|GP|physician|therapist|landlord|landlady|accountant|auditor|lawyer|adviser|advisor|bank
    |insurer|provider|vendor|carrier|lead|leader|manager|head|chair|chairman|chairwoman|president|director|officer
    |captain|coach|mayor|capital|treasurer|mentor|secretary|COO|CISO|DPO|editor|IDE|browser|database|server|host
    |hostname|domain|URL|endpoint|region|branch|framework|engine|venue|room|desk|seat|floor|number|code|ID|PIN|key
    |username|handle|name|girlfriend|boyfriend|mother|father|mom|mum|dad|school|university|gym|pharmacy|reviewer
    |approver|contact|date|time|dose|dosage|temperature|pressure|score|rating|target|goal|premium|deposit|allowance
    |period|interval|term|length|maximum|minimum|cap|margin|amount|total|value|retention|latency|SLA|percentage
    |commission|bonus|income|mortgage|payment|tax|VAT|interest|speed|volume|hours|age|laptop|car|major)(?=$| (?:of|in|on
    |for)\b)
plural_nouns: (?:sister|brother|son|daughter|child|children|kid|cousin|aunt|uncle|niece|nephew|grandmother|grandfather
    |grandma|grandpa|grandson|granddaughter|friend|neighbou?r|roommate|flatmate|colleague|teammate|client|customer
    |student|patient|tenant|member|investor|sponsor|mentee|dog|cat|pet|twin)s?
word_nouns: (?:favou?rite|preferred|default|primary|main) .*[^s]$|(?:status|state|stage|phase|priority|severity|level
    |tier|password|theme|mode|method|format|branch|colou?r)$
labels = room berth floor port version line gate desk seat building unit flat apartment ticket invoice order number
    level tier phase sprint platform route bus table bay slot grade chapter section article year class size stage band
    week
professions = nurse doctor teacher engineer developer programmer designer lawyer accountant analyst chef architect
    consultant writer journalist editor pilot driver mechanic electrician plumber carpenter baker cook dentist
    pharmacist \w+ologist scientist researcher professor student therapist artist musician photographer translator
    farmer paramedic firefighter librarian vet surgeon freelancer assistant auditor barista waiter waitress cashier
    technician counsell?or social_worker midwife administrator
ranks = junior senior lead head manager director principal intern trainee VP president officer C[EFTO]O
traits = left-handed right-handed diabetic asthmatic colou?r-?blind deaf blind dyslexic coeliac celiac intolerant
    pregnant retired self-employed unemployed bilingual diabetes asthma ADHD degree PhD licen[cs]e mother father mom mum
    dad parent smoker non-smoker
pets: (?:guinea pig|tortoise|hamster|kitten|rabbit|parrot|turtle|puppy|horse|snake|dog|cat)s?(?=$| named| called)
guessed_verbs: (?-i:[a-z]{2,}[^sui'\W]s)(?= (?:the|an?|at|on|to|with|every|\d\w*|(?-i:[A-Z])\w*)\b)
adding_words = certified trained skilled experienced qualified involved licensed_in listed used sold offered supported
    accepted vaccinated related connected integrated ships?_to partners? collaborates? donates? applies travels?
    belongs? contributes? subscribes? competes? complies specialis?z?es?
single_words = insured hosted registered billed invoiced encrypted collected emptied meets? go(?:es)?_out sits?
    points?_to defaults?_to sleeps?_in leased kept parked rehearses? heated heats? to_(?:work|school)_by approval
    powered denominated licensed_under supplied_by audited represented commutes?
past: (?<!is )(?<!are )(?<!be )(?<!gets ){past_verb}|(?:has|have) (?:been|\w+ed)|^\S+ (?-i:\w{3,}ed)
markers = you you've you're i've like that this the is are am of and to for at on with i my we our has have not now from
    by i'm it does its been an
noun manager = boss line_manager supervisor lead leader head team_lead
noun price: cost
noun spouse = wife husband
noun job title = job title position
noun subscription plan = plan subscription
noun rent: monthly rent
value level: (?:very )?(?:low|medium|moderate|high|critical)
value status = open closed resolved reopened pending in_progress blocked done finished completed? on_hold cancell?ed
    active inactive suspended paused frozen terminated archived under_review in_review ongoing
value decision = approved rejected declined denied
value payment status = paid unpaid overdue outstanding
value setting: enabled|disabled|(?:turned |switched )?o(?:n|ff)$
value availability = available unavailable in_stock out_of_stock sold_out online offline up$ down$
value obligation = mandatory optional required compulsory voluntary
value permission = allowed permitted forbidden prohibited banned
value visibility = public private
value marital status = single married divorced widowed engaged
value diet = vegetarian vegan pescatarian
value nationality = American British English Irish German Austrian Swiss French Spanish Italian Dutch Polish Swedish
    Norwegian Danish Chinese Japanese Indian Canadian Mexican Brazilian Australian Turkish
unit price: euros?|dollars?|pounds?|francs?|yuan|yen|cents?
unit share = percent per_cent
unit duration: (?:business |working )?{period}s?
unit size: square met(?:re|er)s?|square feet|(?:giga|mega|tera)bytes?|lit(?:re|er)s?
unit weight: kilos?|(?:kilo|milli)?grams?|tons?|tonnes?
unit length: (?:kilo|centi)?met(?:re|er)s?|miles?|feet|inches
unit temperature: degrees
# How a date is written for a past start, a start ahead, an end, and an event on a day, in a month and in a year.
dating: since …|from …|until …|on …|in …|in …
# For talk. The turn is a game or material to work on. The sentence and all after it is made up.
talk not meant: \b(?:translate|rewrite|rephrase|proofread|pretend|role-?play|act as|ignore (?:all|any|the|previous)
    |(?:just|only|i'm) (?:kidding|joking)|jk|yeah,? right|true or false|once upon a time)\b|\s/s\b|\A(?![^\0]*\b(?:i|my
    |we|our)\b)[^\0]*\b(?:how (?:many|much|old)|calculate)\b
talk supposes: ^(?:(?:can|could) you |please )?(?:write|compose|draft|invent|imagine|suppose|assume|let's say|what if
    |for example|in (?:my|the) (?:story|novel|game|dream))\b|\b(?:i dream(?:t|ed)|you (?:told|said))
# A clause starts as a question or an order, or its sentence ends by asking for agreement.
talk asks: (?:what|how|who|where|why|any|please|is|are|do|does|did|should|[wc]ould|can|will|(?:tell|give) me)\b
talk tag: (?:, ?(?:correct|no|yes|eh|or not|(?:is|are|does|do)(?:n't)? (?:i|s?he|it|we|they))|\bright)\W*$
# Words that add nothing, what parts two clauses, and the start of a clause that has lost its "I".
talk filler: ^(?:(?:hi|hey|hello|thanks),? {name}(?=[,!]|$)|[\w -]{0,20}(?:update|news|note|correction|-up):
    |(?:please )?(?:remember|note)(?: that|[:,])|(?:fyi|btw|by the way|for the record|just so you know|actually|anyway
    |also|well|so|and|oh|ok|okay|yeah|yes|hi|hey|hello|thanks)\b(?!'))|,? (?:by the way|btw|though|lol)$
talk joint: ,? (?:which|because|although|but|so(?= \w+ \w)) |(?<!wow)(?:,|,? and) (?=(?:i|we|my|our|it|that|they|s?he
    |you|who|what|how|can|could|do|any|please|live|work|speak|am)\b|(?:[\w']+ ){1,3}{finite}\b)
talk no subject: (?:live|work) (?:in|at|as|for) |speak |am |(?:just )?(?:moved to|joined)[ ]
# A plan or a reaction; what shows that joining is taking a job; and what may follow an employer or a home.
talk passing: \b(?:gonna|wanna|needs?|trying|looking|(?:like|love|enjoy|prefer)s? (?:the|how|what|when)|wow)\b
talk job: \b(?:work\w*|jobs?|employ\w+|hired|resigned|retired|as (?:\w+ ){0,3}(?:{professions}|{ranks}))\b
talk circumstance: as (?:\w+ ){0,3}(?:{professions}|{ranks})|(?:with|in) {name}|with \S+ (?:{people}|partner|family)
    |for (?:work|love|good|a (?:new )?job)|full[- ]time|remotely
"""
_REWRITES = r"""
spelling: \b(?:can't|cannot) stand\b → hates
spelling: \b(?:can't|cannot)\b → can not
spelling: (?<!wo)n't\b → _not
spelling: (?<=\d) (am)\b → \1
spelling: \b(it|he|she|that|there|what)'s\b → \1 is
spelling: (?<=\w)'s(?= (?:an?|the|not|no longer|now|allergic|living|working|married|based) ) → _is
spelling: (?<=\ws)'  → 's_
spelling: ((?:has|have|'ve) (?:been|lived|worked|had|owned|used)\b(?! (?:\w+ed|set|cut) ).*) for ((?:{number}
    |an?) (?:week|month|year)s?)(?: now)?$ → \1 since \2 ago
spelling: ^there (?:is|are) ((?:now |currently )?{number} .+?) (?:in|on|at) (.+)$ → \2 has \1
spelling: \b(?:has |have )?(?:stopped|quit|gave up|given up) (?:smoking)\b → no longer smokes
spelling: \b(?:has |have )?(?:stopped|quit|gave up|given up) (eat|drink|play|work|pay|sell|offer)ing\b → not \1s
spelling: ,? (?:instead of|rather than) \w+(?: \w+){0,2}$|, not \w+(?: \w+)?$ →
spelling: ^(?:(?:actually|well|yes|yeah|oh|so|btw|by the way|fyi|update|note)[,:]|and)  →
negation: (?:does|do) (?:not|no longer) have → has
negation: (?:does|do) not(?: really)? like → likes
negation: (?:does|do) not →
negation: not|no longer|never →
negation: no(?= [a-z]) →
tense: \b(?:(?:has|have) been|will be)\b → is
tense: \b(?:has|have) had\b → has
tense: \b(?:has|have) (work|own|play|live|use|manage|like|love)e?d\b → \1s
tense: \bwill  →
order: ^((?:on|in|at|for|during|every|as) [^,]+), (.+)$ → \2 \1
possessive: (?P<s>.+)'s {a}
possessive: (?P<s>his|her|their|its|your) {a}
possessive: (?P<a>(?:head|director|VP|number|date|place|source) of \w+) (?:of|at|for) {s}
possessive: {a} (?:of|for|at) (?!(?:19|20)\d\d$|{day}$){s}
possessive: (?P<s>(?-i:[A-Z])\S*(?: (?-i:[A-Z0-9])\S*)*|project|course|ticket|contract|order
    |account) (?P<a>(?-i:deadline|budget|price|status|version|priority|owner|lead))
"""
_RULES = r"""
residence: {s} (?:lives?|resides?|{be} (?:living|residing)) in {v}
address: {s} (?:lives?|resides?) (?:at|on) (?P<v>\d.+|.+ (?:Street|Road|Avenue|Lane).*)
^end date: {s} {was}(?:extended|renewed) (?:until|to|through) {v}
^subscription plan: {s} {did}(?:upgraded|downgraded|switched|moved|changed){old} to (?P<v>.+?) (?:plan|tier)
subscription plan: {s} (?:{be} on|subscribes? to|{be} subscribed to|has|have) (?P<v>(?:the|an?) \w+) (?:plan|tier)
department: {s} works? in (?P<v>{department})
^address: {s} {did}moved{old} to (?P<v>\d+\w? (?-i:[A-Z]).+|.+ (?:Street|Road|Avenue|Lane).*)
headquarters: {s}'s (?:headquarters|head office|HQ) {be} (?:located )?in {v}
headquarters: {s} (?:{be} headquartered|has its (?:headquarters|head office)) in {v}
^location: (?P<s>(?:the|\S+'s) .*?{premises}) {moved}{old} to {v}
^moved: (?P<s>(?:the|\S+'s) .+?) (?:{moved}|{was}?migrated){old} to (?P<v>(?!room).+)
^residence: {s} {did}(?:moved|relocated|emigrated)(?: back)?{old} to {v}
^hourly rate: {s} {did}{changed} \S+ (?:hourly )?rate{old} to {v} (?:an|per) hour
^set: {s} {did}(?:{changed}|switched|moved) (?:its|their|his|her|Xself's) {a}{old} to {v}
^tool: {s} {did}(?:moved|migrated|switched|ported) (?P<p>(?!from|to|over|back|jobs).+?){old} to {v}
^switched: {s} {did}(?:switched|migrated|changed)(?: over| back)?{old} to {v}
^set: {article}?\S+ {did}{changed} (?P<s>(?:the|\S+'s) .+?){old} to {v}
^version: {s} {was}?(?:upgraded|updated|downgraded|bumped){old} to (?:version |v){v}
version: {s} (?:{be} (?:on|at)|runs?|runs? on) version {v}
^set: (?P<s>(?:the|\S+'s) .*(?:branch|name)) {was}renamed to {v}
^set: {s} (?:{was}|{did}){changed}(?: by {x})?{old} (?:to|until|(?<=rescheduled )for) {v}
^job title: {s} {was}(?:promoted|demoted){old} to {v}
^is: {s} (?:{was}(?:appointed|named|elected|made)|{did}(?:became|become|took over as|taken over as))(?: as)? {v}
^assigned to: {s} {was}(?:re)?assigned{old} to {v}
assigned to: {s} {be} assigned to {v}
^employer: {s} (?:{did}(?:joined|started (?:working |a job |a new job )?at)|{was}hired by) {v}
^!employer: {s} {did}(?:left|quit|resigned from|retired from|(?:quit|left) \S+ job at) (?P<v>(?-i:[A-Z]).*)
^is: {s} {did}(?:replaced|succeeded) {x} as {v}
^!uses: {s} {did}(?:stopped using|dropped|ditched) {v}
^!owns: {s} {did}sold (?:his|her|their|its|Xself's|the) {v}
job title: {s} (?:works?|{be} (?:working|employed)) as {v}
employer: {s} (?:works? at|{be} (?:working at|employed (?:by|at))) {v}
works for: {s} (?:works?|{be} working) for {v}
workplace: {s} (?:works?|{be} working) (?:in|from|out of) {v}
manager: {s} reports? to {v}
manager: {s} {be} (?:managed|led|run|headed|handled) by {v}
^manager: {v} {did}(?:took|taken) over {s}(?: from {x})?
manager: {v} (?:manages|leads|heads|oversees|chairs|{be} (?:in charge of|responsible for|managing|leading)) {s}
owner: {s} (?:{be} (?:wholly |fully )?owned by|belongs? to) {v}
^owner: {s} {was}(?:acquired by|bought by|sold to) {v}
place of birth: {s} (?:was|were) born in (?!{day}){v}
date of birth: {s} (?:was|were) born {v}
origin: {s} (?:{be}|comes?) (?:originally )?from {v}
name: {s} {be} (?:called|named) {v}
age: {s} (?:{be}|turned) (?P<v>{number}) years? old
age: (?P<s>(?-i:[A-Z][a-z]+)) {be} (?P<v>\d\d?)
spouse: {s} {be} married to {v}
partner: {s} {be} (?:dating|engaged to) {v}
school: {s} (?:(?:goes to|attends)(?=.*(?:School|Primary|Academy|College|University|High))|stud(?:y|ies) at) {v}
studies: {s} (?:studies|study|{be} (?:studying|learning)) {v}
allergy: {s} (?:{be} allergic to|(?:has|have) an allergy to) {v}
allergy: {s} (?:has|have) an? {v} allergy
medical condition: {s} (?:suffers? from|{was}diagnosed with) {v}
likes: {s} (?:likes|loves?|enjoys?|adores?|{be} (?:fond|an? (?:big |huge )?fan) of) {v}
!likes: {s} (?:hates?|dislikes?|detests?|loathes?) {v}
prefers: {s} prefers? {v}
language spoken: {s} (?:speaks?|{be} fluent in) {v}
payment method: {s} pays? (?:by|via|with|in(?= cash)) {v}
hourly rate: {s} (?:charges?|bills?) {v} (?:an|per) hour
salary: {s} (?:earns?|{be} paid) {v}
price: {s} (?:costs?|{be} priced at|sells? for) {v}
weight: {s} weighs? {v}
duration: {s} (?:lasts?|takes?(?= \S+ (?:minute|hour|day|week|month))) {v}
number of employees: {s} (?:has|have|employs?) (?P<v>(?:\w+ )?{number}) (?:employees|staff|people)
opening time: {s} opens? {v}
closing time: {s} (?:closes?|shuts?) {v}
start date: {s} (?:starts?|begins?|kicks? off) {v}
end date: {s} (?:ends?|expires?|finish(?:es)?|(?:{be} valid|runs?|lasts?) (?:until|through)) {v}
when: (?P<s>.*(?:review|audit|inspection|check-?up|renewal|release|delivery)) {be} due {v}
deadline: {s} {be} due {v}
when: {s} (?:{be} (?:planned|scheduled|set|booked|slated|held)|takes? place) {v}
port: {s} (?:runs?|listens?|{be} (?:running|listening)) on port {v}
hosting provider: {s} (?:{be} (?:hosted|deployed) (?:on|by|at|with|in)|runs? (?:on|in)(?= {host}$)) {v}
runs: {s} (?:runs?|{be} running)(?: on)? {v}
floor: {s} (?:{be}|sits?|works?) on (?:the (?=.* floor$)|floor ){v}(?: floor)?
location: {s} (?:{be} (?:located|based|situated|stored|kept|parked|held)|takes? place) (?:in|at
    |on) (?!(?:the )?(?:{day}|{clock}|{recurring})){v}
location: (?P<s>(?:the|\S+'s) .*?{premises}) {be} (?:in|at) (?!(?:the )?(?:{day}|{clock}|{recurring})){v}
location: (?P<s>(?:the|\S+'s) .+?) {be} (?:in |inside |(?=under|behind))(?!(?:the )?(?:{day}|{clock}
    |{recurring}))(?P<v>(?:\w+ )?the .+)
uses: {s} (?:uses?|{be} using) {v}
vehicle: {s} drives? (?P<v>an? .+)
plays: {s} plays? {v}
eats: {s} eats? {v}
drinks: {s} drinks? {v}
owns: {s} owns? {v}
set: {s} (?:has|have) {v} as (?:its|their|his|her|Xself's) {a}
measures: {s} (?:has|have) an? {a} of {v}
measures: {s} (?:has|have) (?:an? )?(?P<v>low|medium|high) {a}
measures: {s} {be}(?: rated| classified| considered)?(?: as)? (?:an? )?(?P<v>low|medium|high)[ -](?P<a>\w+)(?: \w+)?
measures: {s} (?:amounts? to|totals?|stands? at|comes? to|{be} (?:set|capped|fixed|limited) (?:to|at)) {v}
set: {s} {be} set to {v}
^class: {s} {was}(?P<v>\w+ed|paid|done|frozen|sold out|turned o(?:n|ff))
is: {s} {be} (?!\w+ing\b(?<!pending)(?<!ongoing)(?<!failing)(?<!passing)(?<!Beijing) ){v}
was: {s} (?:was|were) {v}
has: {s} (?:has|have)(?: got)? (?!\w+ed\b|been|to |\w+en\b(?<!teen)(?<!seven)(?<! ten)(?<!children)|{past_verb}\b){v}
"""
LANGUAGE = Language("en", classes(_CLASSES) | _FORMS, _REWRITES, _RULES, _third_person)
