"""English words of change, state and topic, and the wordings that mean the same."""

import re

from everwhen.understanding.rules.comparison.vocabulary import Vocabulary

_IRREGULAR = dict(
    pair.split(":")
    for pair in """children:child people:person wives:wife paid:pay sold:sell bought:buy taught:teach drove:drive
    ran:run took:take taken:take ate:eat drank:drink wore:wear slept:sleep met:meet kept:keep held:hold led:lead
    wrote:write written:write spoke:speak sent:send built:build flew:fly rode:ride sang:sing swam:swim sat:sit
    goes:go went:go gone:go used:use uses:use using:use""".split()  # noqa: SIM905
)
_ENDING = re.compile(r"(?<=\w{3})(?:ie[sd]|(?:ing|ed|e|y)s?|(?<![su])s)$")
_DOUBLED = re.compile(r"(?<=\w\w)([b-df-hj-np-tv-z])\1$")
_DAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_NAME = r"[A-Z][\w-]+(?: [A-Z][\w-]+){0,2}"
_DOES_NOT = r"\bdoes (?:not|no longer) "
_HOUR = r"(?P<hour>\d\d?)"
_HALF_DAY = (
    r"(?: ?(?:(?P<early>a\.?m\b\.?|in the morning)|(?P<late>p\.?m\b\.?|in the afternoon)|(?P<night>in the evening)))"
)


def _stem(word: str) -> str:
    return _DOUBLED.sub(r"\1", _ENDING.sub("", _IRREGULAR.get(word, word)))


VOCABULARY = Vocabulary(
    code="en",
    endings="|s|es|d|ed|ing",
    stem=_stem,
    classes={
        "stop": """and or but so of to for with by from as about into onto over up down out off than then that this
            these those there here it they he she you him them who which what when where while because since until after
            before per every each all any some both very really just quite only always usually often been being be s
            still already yet own through via around mr mrs ms dr how if such more much many lot also too""",
        "stop place": "in on at under behind near next_to inside",
        "stop article": "the his her their its your 's",
        "stop article a": "a an",
        "stop verb": "has have had was were do does did will can must get(|s) got",
        "stop verb link": "is are am",
        "self": "i we me us",
        "self article": "my our",
        "light": """go(|es|ing) went gone tak(e|es|ing|en) took mak(e|es|ing) made com(e|es|ing) came see(|s|ing) put
            keep(|s) kept bring(|s) give(|s|n) gave set thing(|s) time(|s) day(|s) week(|s) month(|s) year(|s) one dose
            dosage amount total number worth pay(|s|ing) paid cost(|s) price(|s) charge(|s) fee(|s) held place start~
            begin(|s) began scheduled planned due date monthly daily weekly currently current old last(|s) stand(|s)
            decided completely fully entirely happen(|s) level status allow(s|ed) permitted able""",
        "light link": "use(|s) using run(|s) running called named based located hosted stored kept parked",
        "many": """like(|s) love(|s) enjoy(|s) hate(|s) own(|s) play(|s|ing) eat(|s) drink(|s) need(|s) want(|s)
            allergic learn~ interested friend(|s) member fan customer(|s) client(|s)""",
        "kin": """(grand|step|)(mother|father|son|daughter|parents) mum mom dad grandma grandpa wife husband partner
            (boy|girl)friend baby boss manager assistant ex""",
        "now": """now nowadays these_days again from_now_on going_forward new finally recently lately (is|are|am)_back
            back_(to|in|home|at|on|from) back_(at|to|in)_(work|the_office) as_of starting effective
            since_(last|this|yesterday) at_the_moment at_last (has|have)_(started|begun|learned|learnt)""",
        "change verb": """switched switch(es|ing)_to changed moved(|_to|_in|_from|_back|_house) moving relocated renamed
            replaced swapped traded became become(|s) turned_into raised increased lowered reduced cut dropped rose
            risen fell fallen (went|gone)_(up|down) (up|down)graded updated postponed rescheduled pushed brought_forward
            delayed extended shortened promoted demoted transferred migrated converted reassigned shifted bumped doubled
            halved (re|)painted dyed shaved grew grown slipped climbed revised rebranded""",
        "change": "instead rather_than (is_|are_|)(up|down)_(to|from)",
        "end verb": """stopped quit (gave|given)_up left cancel(l|)ed ended sold resigned retired (dropped|moved)_out
            unsubscribed discontinued got(|ten)_rid (broke|broken|split)_up lost closed_down shut_down removed scrapped
            abolished lifted died passed_away stepped_down paid_off fired laid_off (gave|given)_away withdr(ew|awn)
            called_off outgr(ew|own) (came|come|taken)_off uninstalled ditched (shaved|cut)_off graduated returned
            finished deleted decommissioned""",
        "over": """stopped quit (gave|given)_up cancel(l|)ed resigned unsubscribed discontinued scrapped abolished
            stepped_down called_off uninstalled ditched shaved_off decommissioned dropped_out no_longer""",
        "settled": """fixed repaired mended recovered healed repaid been_paid approved granted rejected denied refused
            declined turned_down delivered""",
        "ousts": "replace(s|d) succeeded (took|taken)_over_from",
        "end not": "no_longer no_more anymore any_(more|longer)",
        "not": "not no never without",
        "also": "also too as_well additionally in_addition another besides extra added a_(second|third) alongside",
        "hedge": """might could would should maybe perhaps probably possibly if unless whether used_to formerly
            previously want(|s)_to plan(|s|ning)_to hope(|s) wish(|es) think(|s|ing) considering apparently almost
            may_(be|have|move|switch|change) sometimes occasionally temporarily briefly
            some_(people|customers|guests|users)""",
        "role": """lead(|s|ing) leader head(|s) manag(e|es|ing|er) chair(|s|ed) run(|s) own(|s|er) responsible charge
            captain(|s) coach(|es) ceo cfo cto president director treasurer handle(|s) look(|s)_after""",
        "takeover change verb": "(took|taken|takes|taking)_over succeeded replaces elected appointed handed_over",
        "day": """(mon|tues|wednes|thurs|fri|satur|sun)day(|s) weekday(|s) weekend(|s) january february march april may
            june july august september october november december""",
        "passing": "today tonight yesterday tomorrow ago (this|last|next)_(week|month|year|morning|night|time)",
        "nth": "ground top",
        "about:home": "liv(e|es|ing) reside(|s) moved_(to|in|from|back|house) relocated settled address",
        "about:job": "work(|s|ing)_(at|for|as) job employ(ed|er) joined hired resigned retired unemployed",
        "about:payment": "cash card(|s) paypal contactless",
        "able": "can allowed able",
        "sole": "only",
        "about:car": "drive(|s) car",
        "about:commute": "commut(e|es|ing) to_work to_the_office",
        "about:boss": "report(|s)_to manager boss supervisor",
        "about:rent": "rent",
        "about:pay": "salary earn(|s) wage(|s) raise",
        "about:hair": "hair bald blond(|e) shaved",
        "about:partner": "dating married engaged single divorced (boy|girl)friend (broke|broken|split)_up separated",
        "about:diet": "vegan vegetarian pescatarian meat",
        "about:study": "stud(y|ies|ying) student major(|s|ing) graduated degree",
        "about:name": "called named name renamed rebranded",
        "about:weight": "weigh(|s|t)",
        "is:order:no": "broken out_of_(order|service) faulty leak(s|ing) is_down broke_down damaged dead",
        "is:order:yes": "working works fixed repaired mended restored back_(up|online) running",
        "is:health:no": "ill sick injured hospital hospitali(s|z)ed unwell flu",
        "is:health:yes": "recovered healthy discharged healed cured fit",
        "is:search:on": "look(s|ing)_for search(es|ing) seeking missing lost hunting hiring",
        "is:search:over": "found turned_up hired filled",
        "is:decision:open": "pending waiting awaiting (under|in)_review being_reviewed undecided applied draft",
        "is:decision:yes": "approved granted accepted signed confirmed arrived received",
        "is:decision:no": "rejected denied refused declined turned_down",
        "is:exam:ahead": "(studying|preparing|training)_for working_towards",
        "is:exam:passed": "passed qualified got_(his|her|my|their)",
        "is:work:on": "in_progress under_(construction|way) being_(built|renovated) writing unfinished ongoing",
        "is:work:over": "finished complete(|d) done submitted published",
        "is:delivery:ordered": "being_(prepared|packed|processed) on_order",
        "is:delivery:sent": "shipped dispatched in_transit on_its_way",
        "is:delivery:there": "delivered",
        "is:access:yes": "open reopened allowed permitted welcome unlocked",
        "is:access:no": "closed shut banned forbidden prohibited locked blocked",
        "is:debt:yes": "owe(|s) unpaid overdue outstanding",
        "is:debt:no": "repaid paid_(back|off) paid_(me|us|him|her|them)_back settled been_paid",
        "is:stock:yes": "in_stock restocked",
        "is:stock:no": "sold_out out_of_stock (ran|run)_out",
        "is:quality:good": "well good",
        "is:quality:bad": "badly bad poor(|ly)",
        "is:leave:on": "on_(|parental_|sick_|maternity_)leave on_(holiday|vacation|sabbatical) away",
        "is:leave:over": "back_(at|to|in)_(work|the_office) back_from",
        "is:company:none": "alone on_(his|her|my)_own",
        "is:company:some": "share(|s|d)_a (flat|room|house)mate(|s) moved_in together",
        "is:taste:yes": "like(|s) love(|s) enjoy(|s) fond",
        "is:taste:no": "hate(|s) dislike(|s) afraid scared gone_off",
        "is:tenure:rented": "rents renting",
        "is:tenure:owned": "owns bought",
        "is:load:full": "full-time full fully_booked",
        "is:load:part": "part-time empty",
        "is:let:no": "empty vacant",
        "is:let:yes": "rented_out occupied",
        "is:school:first": "nursery kindergarten preschool",
        "is:school:second": "(primary|elementary)_school",
        "is:school:third": "(secondary|high|middle)_school",
        "is:site:remote": "remote(|ly) from_home",
        "is:site:office": "on-site in_person (in|from)_the_office",
        "is:baby:due": "pregnant expecting",
        "is:baby:born": "(gave|given)_birth",
        "is:charge:free": "free",
        "is:charge:paid": "cost(|s) charg(e|es|ing)",
        "only:season": "summer winter spring autumn",
        "only:hour": "morning(|s) afternoon(|s) evening(|s) night(|s) breakfast lunch dinner",
        "only:stage": "staging production test development",
        "only:customer": "adult(|s) child(|ren) kids student(|s) senior(|s) member(|s) guest(|s)",
        "only:side": "minimum maximum net gross upstairs downstairs front rear indoor outdoor",
    },
    pleasantries="""hi hello hey hiya howdy good_(morning|afternoon|evening|night) bye goodbye see_(you|ya) take_care
        thanks thank_you thx ty cheers many_thanks ok okay okey k kk alright all_right got_it noted understood cool
        great nice perfect awesome sounds_(good|great) no_(problem|worries) you're_welcome my_pleasure lol ha(ha|haha)
        hehe hm(|m|mm) oh ah wow how_are_you how's_it_going have_a_(good|nice|great)_(day|one|weekend|evening) i_see
        talk_(soon|later|to_you_later) (much_|)appreciated appreciate_it makes_sense""",
    padding="so very much a_lot again there all everyone then later soon and you too that's well really for_the_help",
    respellings=(
        (r"\b(?:can't|cannot)\b", "can not"),
        (r"\bwon't\b", "will not"),
        (r"n't\b", " not"),
        (r"\bI'm\b", "I am"),
        (r"(?<=\w)'re\b", " are"),
        (r"(?<=\w)'ve\b", " have"),
        (r"\b(It|He|She|That|There|it|he|she|that|there)'s\b", r"\1 is"),
        (r"^(?:Actually|Well|By the way|FYI|Note|Just so you know|As I said|Remember)[,:] ", ""),
        (r"\b[Oo]ur\b", "the"),
        (r"(?<!for )(?<!until )(?<!by )(?<!from )(?<=\w )(?:right now|now|currently|at the moment)(?= |$)", ""),
        (r"^(?:Now|Currently|These days|Nowadays|At the moment),? | (?:these days|nowadays)$", ""),
        (r"(?<=\bis )still (?=\w+ )|(?<=\bare )still (?=\w+ )|(?<!the )(?<!a )\bstill (?=[a-z]+s )", ""),
        (r"(?<=\w) +any ?(?:more|longer)$", ""),
        (rf"\b[Tt]he ((?:[a-z]+ )?\w+) of ({_NAME}|the [a-z]+)(?= is | are |$)", r"\2's \1"),
        (r"\bthe (?=[A-Z])", ""),
        (r"\b(has|have) got\b(?! to)", r"\1"),
        (r"\bbegin(s?)(?= at| on| in)", r"start\1"),
        (r"\breside(s?)(?= in)", r"live\1"),
        (r"\b(is|are) (?:located|situated)(?= in| on| at)", r"\1"),
        (r"\bis named\b(?! after| in| as| on)", "is called"),
        (r"\b(?:[Ee]very|[Ee]ach) (\w+day)\b", r"on \1s"),
        (r"\b(?:[Ee]ach|Every) (?=day|week|month|year|morning|evening|night)", "every "),
        (r"(?<=\w )daily(?=$| at )", "every day"),
        (r"(\d|euros|dollars|pounds|times|twice|once) an? (hour|day|week|month|year)\b(?! ago)", r"\1 per \2"),
        (r"\b(?:a fortnight|two weeks)$", "two weeks"),
        (r"\bfavorite\b", "favourite"),
        (r"\bcolor\b", "colour"),
        (r"\be-mail\b", "email"),
        (r"\b([Mm])um\b", r"\1om"),
        (r"\bat (?:noon|midday)\b", "at 12:00"),
    ),
    negations=(
        (_DOES_NOT + r"have\b", "has"),
        (_DOES_NOT + r"([a-z]+[^aeiou ])y\b", r"\1ies"),
        (_DOES_NOT + r"([a-z]+(?:ch|sh|ss|x|o))\b", r"\1es"),
        (_DOES_NOT + r"([a-z]+)\b", r"\1s"),
        (r"\bdo not | no longer(?= )(?! than)", " "),
        (r"\b(is|are|am|can|must|has|have) (?:not|no)(?= [a-zA-Z0-9])", r"\1"),
    ),
    intricate=r"""(?i)[,;:(]\s|\b(?:and|or|that|some|many|most|few|several|all|every(?:one|body)|some(?:one|body|thing)
        |sometimes|often|always|usually|only|just|even|very|too|also|other|another|certain|people|there|half(?!\ past)
        |to\ (?:be|have|do|go|not)|(?:like|love|prefer|choose|tr[yi]|ask|tell|remember|know)\w*\ to
        |(?:not|no|longer)\ \S+\ (?:.*\ )?(?:is|are|has|have|costs?|goes))\b""",
    fronted=r"^((?:In|At|On|During) [^,]{2,40}(?=,)|At [\w:]+(?: o'clock| [ap]\.?m\.?)?(?= the )),? ([^,]+)$",
    clocks=(
        rf"(?P<half_past>half past ){_HOUR}{_HALF_DAY}?",
        rf"(?P<quarter_past>(?:a )?quarter past ){_HOUR}{_HALF_DAY}?",
        rf"(?P<quarter_to>(?:a )?quarter to ){_HOUR}{_HALF_DAY}?",
        rf"{_HOUR}(?:[:.](?P<minute>\d\d))?(?: o'clock)?{_HALF_DAY}",
        rf"{_HOUR} o'clock",
        rf"(?:(?<=\bat )|(?<=time is )){_HOUR}(?=$|,| (?:on|in|every|the|i|we|xself|instead)\b)",
    ),
    at="at ",
    adverbials=rf"at \d\d?:\d\d|on (?:{_DAY}s?|weekdays|weekends)|every (?:day|morning|evening|night|week|month)",
    changes=(
        r"(?:(?:has|have|was|were|been) )*(?:switched|changed|moved|renamed|migrated|relocated|rescheduled|postponed"
        r"|raised|increased|lowered|reduced|upgraded|downgraded)(?P<topic>(?: \S+){0,3}?) from (?P<old>.+?) to "
        r"(?P<new>\S+(?: \S+){0,2})$",
        r"(?:(?:has|have) )?replaced (?P<old>.+?) with (?P<new>\S+(?: \S+){0,2})$",
    ),
    instead=r",? instead of (?P<old>.+)$",
    scales=r"""class grade year form semester term level size stage phase tier plan floor league division belt shift
        mode theme version rank band bracket contract tariff rate status priority category trimester place position
        round edition membership package dose setting hair gate""",
    series=(
        "bronze silver gold platinum diamond",
        "free basic|starter standard plus pro|professional premium business enterprise",
        "beginner intermediate advanced|fluent",
        "junior mid-level senior",
        "low medium|moderate high critical",
        "small medium large",
        "short|brief|concise long|detailed",
        "formal informal|casual",
        "light dark",
        "early|morning day late|evening night",
        "temporary|fixed-term permanent",
        "fixed variable",
        "manual automatic",
        "metric imperial",
        "celsius fahrenheit",
        "mild severe",
        "tenant|renter owner",
        "white yellow orange green blue purple brown black",
        "planning design development|build testing|test alpha beta production|live maintenance",
    ),
    frequency=r"""(?:once|twice|\d+_times)_(?:a|an|per|every|each)_(?:\d+_)?\w+ (?:once|twice)_(?:dai|week|month)ly
        every_(?:other_|\d+_?)?(?:minute|hour|day|night|week|fortnight|month|quarter|year)s? every_\d+
        (?:hour|dai|night|week|biweek|fortnight|month|quarter|year|annual)ly""",
    holding="wears? works? plays? holds? ranks? ranked attends? enabled selected competes? rated classified",
    placed="kept stored parked located hidden housed",
    single=r"""sleeps? sits? parks? banks? drives? rides?_a heat(?:s|ed) commutes? rehearses? meets?_(?:in|at|on)
        trains?_at stays?_(?:at|in|with) plays?_(?:as|for|in_goal) (?:to|from)_(?:work|school|the_office) goes_by
        addressed paid_(?:by|in|into|from) (?:sent|delivered|billed)_(?:by|via) held_(?:in|at|on) takes?_place
        (?:looked_after|done|handled|cleaned|serviced|maintained|taught|coached|treated)_by insured leased majors?
        (?:replies|answers|responses)_in""",
    several=r"""supports? afraid scared (?:good|bad|skilled|fluent|available|popular|present|active|involved)_(?:at|in)
        friends? stops?_at calls?_at avoids? suffers? knows? takes?(?!_place) goes_to wears? uses? runs?_on has have
        (?:is|are)_(?:in|on)_(?:the|a)_\w+_(?:team|club|committee) sends? receives? pays? orders? buys? books?
        week""",
    bounded="until till by due deadline expires? ends? closes? renews? starts? begins? valid birthday born next is are",
    counted="remaining discount pregnant minimum maximum",
    unsettled="being be must should was were had damaged received unlocked",
    reporting=r"has have is are am was were been as of now already finally just they \.",
    towards="to until",
    lengthened="extended shortened by from",
    denying_prefixes="un",
    prefers="prefers?",
    persons="user mr mrs ms dr",
    difference=r"""by_\S*\d\S* more less extra
        (?:up|down|rose|fell|dropped|lost|gained|cut|grown|grew|risen|delayed|extended|shortened)_\S*\d\S*""",
)
