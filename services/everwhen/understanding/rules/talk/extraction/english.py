"""English cues for extraction."""

import re

from everwhen.understanding.rules.talk.extraction.cues import FIRST_NAME, Cues, pattern

# Where an order to the model can start.
_REQUEST = r"(?:^|[.!?,:\n] ?|\b(?:please|pls|you|you to|help me|and|now) )"
_KIN = (
    "wife|husband|partner|girlfriend|boyfriend|fiancée?|son|daughter|brother|sister|mother|father|mom|mum|dad|cousin"
    "|niece|nephew|aunt|uncle|best friend|friend|colleague|coworker|neighbou?r|roommate|boss"
    "|tutor|therapist|mentor|grandma|grandpa"
)
_PETS = "dog|puppy|pup|cat|kitten|rabbit|hamster|parrot|horse"
# Things that are still there long after they were bought.
_DURABLES = (
    "car|truck|van|motorcycle|bike|bicycle|scooter|boat|kayak|house|apartment|condo|laptop|computer|PC|tablet|phone"
    "|smartphone|camera|lens|drone|telescope|console|monitor|keyboard|mouse|headset|printer|hard drive|TV|smartwatch"
    "|watch|guitar|piano|violin|ukulele|amp|turntable|mixer|blender|grill|smoker|air fryer|coffee maker|machine|tent"
    "|treadmill|sofa|armchair|desk|aquarium|tank|racket|power bank|(?:gaming|sound) system|detector"
)
_PASTIMES = (
    "guitar|piano|violin|drums|ukulele|cello|bass|flute|saxophone|chess|tennis|golf|soccer|football|basketball"
    "|volleyball|badminton|hockey|baseball"
)
_HOBBIES = (
    "running|jogging|hiking|cycling|swimming|surfing|skiing|snowboarding|skating|climbing|rowing|sailing|kayaking"
    "|fishing|boxing|kickboxing|dancing|painting|drawing|sketching|sculpting|knitting|sewing|crocheting|gardening"
    "|baking|blogging|journaling|meditating|birdwatching|woodworking|lifting weights|streaming games|volunteering"
)
# Things that not everybody has, so that "my" alone tells something.
_GEAR = (
    "(?:road|mountain|commuter|hybrid|gravel|electric) bike|(?:acoustic|electric|bass) guitar|(?:digital )?piano|violin"
    "|ukulele|drum (?:set|kit)|motorcycle|kayak|telescope|drone|turntable|treadmill|aquarium"
    "|(?:espresso|sewing) machine"
    "|stand mixer|air fryer|slow cooker|gaming PC|metal detector|(?:vegetable|herb) garden"
)
_PRODUCT = (
    r"(?:(?:Fitbit|Garmin|Kindle|iPhone|iPad|MacBook|Canon|Nikon|Toyota|Honda|Ford|Subaru|Volvo|Tesla|Prius|PS[45]|Xbox"
    r"|Instant Pot|Nintendo|Dell|Lenovo|Samsung|Fender|Yamaha)(?: [A-Z0-9][\w-]*+){0,3}+)"
)
_TITLE = r'(?:"[A-Z][^"]{1,50}"|(?!(?:It|That|This|These|Those|He|She|They|I)\b)[A-Z][\w-]*+(?: [A-Z][\w-]*+){0,4}+)'
_CROPS = "vegetables|herbs|tomatoes|cucumbers|peppers|roses|orchids"
# After an activity: for how long, where or why.
_PURSUED = (
    r"(?=$| (?:for|since|at|to|about|around|lately|recently|regularly|casually|again|once|every|last|\w+ \w+ ago)\b)"
)
_MY = r"\b[Mm]y(?: little| big| older| younger| new| good| close)?"
# The start of a clause in which nothing is given up or yet to be bought.
_KEPT = r"^(?!.*\b(?:sold|sell\w*|lost|stolen|replac\w+|gave|rid|trad\w+|rent\w+|old|return\w*|buy\w*|choos\w+)\b).*?"
# "My new phone case" is no phone.
_NOUN_ENDS = r"(?=$|[,']| (?:and|or|for|to|on|in|at|with|from|as|is|was|has|that|when|last|about|a|the|I|\w+ly)\b)"
_GROUPS = "club|gym|group|church|team|choir|band|forum|league|association|society|brigade|union"
_MODIFIERS = r"(?:(?!(?:of|for|on|to|in|with|from|about|at|and|rental) )[\w-]+ ){0,5}"
_JOB_AT = r"^(?P<job>I(?:'m| am| work as) an? (?:[\w-]+ ){0,2}\w+(?:er|or|ist|yst|ant|ian|ect|urse|hef)) at "
_IS_MY = r"\g<name> is my \g<kin>"
_WE = r"(?:I|[Ww]e)(?:'ve| have)?(?: (?:just|recently|also|actually|already|finally|even))*"
_BEGUN = rf"^(?:[Ll]ately,? |[Rr]ecently,? )?{_WE} (?:been|started|took up|taken up)"
_WHEN = (
    r"(?P<when>(?i:today|yesterday|recently|last \w+)|(?:about )?(?:a few|a couple of|\w+) \w+ ago"
    r"|(?:on|in) [A-Z]\w+(?: \d\w*)?)?"
)
_SO_FAR = r"(?: lately| recently| for (?:\w+ ){0,4}(?:weeks?|months?|years?|while)(?: now)?)?"
_ADVERB = r"(?:\w+ly|also|just|still|now|already|always|often|never|not|don't|no longer|both)"
_SUBJECT = r"(?:I|we|my|our|it|it's|its|that's|they|he|she|his|her|their|there|this|you|your)\b"
_QUESTION = r"(?:(?:can|could|would|will|do|did|are|have) you|(?:can|should|do) (?:I|we)|what|how|any|please)\b"
_NAME = r"(?!(?:Jan|Febr)uary|March|April|May|Ju(?:ne|ly)|August|\w+ber\b)(?-i:[A-Z][\w.-]*+(?: [A-Z][\w.-]*+){0,2})"
_ROLE = (
    r"(?:an? |the |their )?(?:[\w-]+ ){0,2}(?!(?:member|volunteer|visitor|customer|user|follower|subscriber|speaker"
    r"|player|listener|observer|sponsor|donor|participant|beginner|mentor|investor|advis[eo]r|tourist)\b)"
    r"(?:C[A-Z]O|VP|head|lead|intern|chef|nurse|president|\w{2,}(?:er|or|ist|yst|ant|ian|ect))(?: of [\w ]{1,30})?"
)
_VERB = r"(?:is|are|has|lives|works|moved|joined|left|costs|reports|leads|manages|uses|pays|owns)\b"

CUES = Cues(
    not_meant=pattern(rf"""
        {_REQUEST}(?:translate|rewrite|re-write|rephrase|reword|paraphrase|proofread|pretend|role-?play
        |act (?:as|like)
        |(?:correct|fix|improve|check|edit|polish|summari[sz]e|shorten|continue|complete|make) (?:this
        |the following|the above|(?:the |my )?(?:grammar|text|sentence|essay|paragraph|story))|ignore (?:all|any
        |the|your|previous))\b|\b(?:just kidding|only joking|just joking|i'm (?:joking|kidding)|jk|yeah,? right
        |role-?play|in character|let's (?:play a|pretend)|you are (?:now|an?) [\w -]{{0,30}}(?:assistant|expert|ai
        |bot|model|writer)|(?:best|kind|warm) regards|yours (?:sincerely|faithfully)|sincerely,|true or false
        |once upon a time|that(?:'s| was| is) (?:a (?:lie|joke)|not true))\b
        |\A(?![^\0]*\b(?:i|my|we|our)\b)[^\0]*\b(?:how (?:many|much|old|far)|what is the total|calculate)\b
        |\.\.\. ?not\b|(?:^|\n)dear |\s/s\b"""),
    hands_over=pattern(r"""
        ^(?:(?:can|could|would) you |i (?:want|need) you to |help me )?(?:please )?
        (?:write|compose|draft|generate|create|invent|make up|reply|respond|answer|say|repeat|solve|tell (?:me )?a)\b
        |^(?:imagine|suppose|assume|assuming|let's (?:say|assume|imagine|suppose)|picture this|hypothetically|what if
        |in (?:my|the|this|our) (?:story|novel|game|dream|scenario|campaign)|for example|e\.g|you are (?:an?|my|the)
        |here(?:'s| is| are) (?:the|an?|my|what|some) (?:\w+ )?(?:e?mail|text|message|letter|article|bio|essay|draft))\b
        |\b(?:(?:recalled|relevant|retrieved|stored|saved|known|user) (?:memor(?:y|ies)|facts|context)
        |according to (?:your|the|my) (?:notes?|memory|records?)|(?:from|in) your (?:notes|memory|records)
        |your (?:notes?|memory|records?) (?:says?|shows?)|you (?:told me|said|mentioned|noted|remembered|recalled|wrote)
        |the following|(?:he|she|they) (?:wrote|writes)|i (?:dreamt|dreamed)
        |(?:(?<!i )(?<!we )(?:texted|sent|wrote|forwarded|messaged|e?mailed|posted|said|replied|dm'?e?d|told)
        (?: (?:to )?(?:me|us))?(?: back)?(?: with)?|(?:got|received|found|copied)) this(?! (?:week|month|year
        |morning|job|new))|this (?:is|was|came) from
        |(?:this|that)(?: is|'s) what \w+ (?:\w+ed|said|wrote|sent)
        |(?:message|text|e?mail|note|reply|quote) (?:i got )?from (?-i:[A-Z])\w*|forwarded message)\b
        |\b(?:texted|wrote|writes|messaged|e?mailed|replied|posted|said|says)(?: (?:to )?(?:me|us))?(?: \w+){0,2}$"""),
    conditional=pattern(r"""
        ^(?:when|whenever|once|until|as soon as|say)\b|\b(?:(?<!wondering )(?<!know )(?<!see )(?<!sure )if|unless
        |in case|provided that|as long as|in theory|supposedly|allegedly|apparently|reportedly|according to
        |rumou?rs?|or so they say)\b|, (?:\w+ ){1,2}(?:says|said|claims|think|guess|believe|suppose)\W*$"""),
    unasserted=pattern(r"""
        \b(?:says?|said|tells?|told|claims?|claimed|heard|read that|thinks?|thought|believes?|guess|suspect|doubt|wish
        |hopes?|hoping|hopefully|maybe|perhaps|probably|possibly|might|not sure|wonder(?:ing)?|not true|seems?
        |imagine|pretend\w*|one day|some ?day|whether)\b"""),
    asks=pattern(rf"""
        {_QUESTION}|(?:who|where|why|which one|is|does|did|should|would|could|can|tell me|give me|show me)\b"""),
    opening_filler=pattern(r"""
        (?:hi|hey|hello|thanks|thank you|wow|yeah|yes|yep|oh|sorry|congrats|good (?:morning|evening))
        (?: there| so much| a lot)?,? (?-i:[A-Z][a-z]+)(?=[,!.]| -)
        |(?-i:[A-Z][a-z]+),(?= (?:I|my|we|our)\b)
        |(?:(?:a |just a |some |one )?(?:quick |small |big |good |bad |great |important |more |other |fun )?
        (?:update|news|note|reminder|info|thing|fact|correction|change)|important|remember(?: this)?|about me
        |context)[:,]|(?:please )?(?:remember|note|keep in mind|don't forget)(?: that|,)? (?=I\b
        |my |our |we |the |(?-i:[A-Z]))|(?:speaking of|as for) [\w' ]{1,30},
        |(?:(?:just )?(?:an? )?(?:quick )?(?:heads[- ]up|fyi)|btw|by the way|for the record|for context
        |just so you know|guess what|you know|i mean|to be honest|tbh|honestly|actually|anyways?|also|besides|plus
        |well|so|and|but|because|oh|ah|ok|okay|yeah|yes|yep|yup|hi|hey|hello|wow|haha|lol|um|hmm|thanks|luckily
        |fortunately|unfortunately|personally|of course|in fact|however|even though|that's why|on another note
        |in my (?:free|spare) time|for instance|as you know|p\.?s)(?![\w'-])
        |(?:no|nope|now|sure|right|cool|great),|(?:since|as)(?= (?:I'm|I am|I've been|I have|I live|I work|I love
        |my \w+ is)\b)"""),
    closing_filler=pattern(r"""
        (?:,? (?:by the way|btw|fyi|though|too|as well|actually|lol|haha|anyway|so much|a lot|for sure)
        |, (?:you know|thanks|honestly|of course|man))$"""),
    joint=pattern(rf"""
        ; | ?[—–] ?(?![0-9])| - |(?<=\w)- |\.\.\. ?|,? (?:which|because|'cause|cause(?= I| it)|although|whereas
        |even though|since(?= I| it))\b|, (?=(?:who|where|especially|including|like|such as|so|but)\b)|,? (?:and
        |but|so) (?=(?:now |also )?{_SUBJECT}|{_QUESTION})|, and (?=the )
        |,? (?:and|but) (?=(?:the )?(?:[\w']+ ){{1,3}}{_VERB}(?<! are))|, (?={_SUBJECT}|{_QUESTION})
        |,? (?:and|but) (?=(?:live|work|have|love|like|speak|am|own)\b)"""),
    unfit=pattern(r"""
        \b(?:you|your|yours|u|he|him|his|she|her|it|its|they|them|their|these|those|there|here|such|one of|ones
        |(?:this|that)(?! (?:year|month|week|spring|summer|autumn|fall|winter))|something|anything|everything|stuff
        |things?|will|would|could|should|gonna|going to|wants?|wanna|plan(?:ning)? (?:to|on)|about to|need|needs
        |trying|looking|character(?! is (?-i:[A-Z]))|protagonist|avatar|considering|thinking|tonight|right now
        |at the moment)\b|'(?:ll|d)\b"""),
    promising=pattern(rf"""
        ^(?:i|we)(?:'ve| have| do)?(?: {_ADVERB})* (?:live|work|like|love|enjoy|adore|hate|dislike|prefer|speak
        |play|own|use|drive|study|eat|drink|earn|pay|bank|report|manage|lead|suffer|weigh|come from|have(?! been
        | to)|lived|worked|moved|relocated|joined|left|quit|resigned|retired|started|switched|changed|raised
        |lowered|increased|reduced|cut|set|upgraded|migrated|extended|postponed|pushed|stopped|sold|adopted|turned
        |married|became|been (?:living|working [af]\w+)|(?:got|was|been) (?:born|married|diagnosed|promoted
        |hired))\b|^(?:i'm|im|i am|we're|we are)(?: {_ADVERB})*+ (?!so |glad|sure|happy|excited|a bit|a little
        |(?!living|working|using|learning|studying|dating)\w+ing\b)
        |^(?:my|our|call me|\w+(?<!it)(?<!that)'s) |\b(?:is|are) (?:my|our) |^the .*(?:\b(?:is|are|has|was)\b
        |\w(?:s|ed) )|^(?!(?:i|we|im)\b)(?-i:(?:[A-Z][\w.&-]*+ ?){{1,4}})(?:'s |[0-9]|(?:{_ADVERB} )*(?:is|was|left
        |quit|took|became|\w+s|\w+ed) )
        """),
    definite=pattern("the "),
    first_person=pattern(r"\b(?:i|my|me|we|our)\b"),
    reaction=pattern(r"""
        \b(?:(?:like|love|enjoy|prefer)s? (?:all )?(?:the (?!(?-i:[A-Z])|outdoors|ocean|beach|mountains)\w+|how
        |what|when)|interested in (?:the|\w+ing (?:more|the|an?|some|other|my|about|up|out|into|(?-i:[A-Z])\w*))\b
        |interested in (?:learn|explor|visit|try|see|do|us|gett|sett|hear|find|know|check)ing|curious
        |(?:sounds?|looks?|feels?|felt|seems?|seemed|just|more|much) like|can (?!speak|play the)
        |(?:my|our|'s) own)\b"""),
    clause_word=pattern(
        r"""\b(?:is|are|was|were|been|had|did|does|made|got|felt|can|who|whom|when|what|how|while|then|than|myself
        |yourself|ourselves|itself|me|us|all|both|each|another|other|same|so|too|very|really|just|not|glad|sure)\b
        |^(?i:at|in|on|for|with|from|by) """,
        cased=True,
    ),
    vague_value=pattern(r"""
        \b(?:ideas?|suggestions?|recommendations?|options?|tips?|advice|feeling|way|ways|aspects?|approach|concept|fact
        |concern|problem|issue|question
        |thought|challenge|chance|moments?|journey|future|key|role|part|lots?|bit|few|couple|ton|bunch|plenty|some|more
        |similar|great|good|amazing|awesome|big|best|rocks?(?! \w)|world|life|everyone|others|favou?rites?|one
        |today|tomorrow|yesterday|lately|together|soon|next (?:week|month|year)|last \w+|plans?)\b|\bsometimes\b
        |^(?-i:new) |^(?:to )?(?:see(?:ing)?|tak(?:e|ing) a|get(?:ting)?|having|(?:break|sink|enter)ing)\b
        |^(?:for|of|on|from|with|in|by|about|and)\b|\b(?:to|for|of|on|with|in|about|and)$"""),
    trait=pattern(r"""
        pregnant|retired|married|single|divorced|widowed|engaged|(?:left|right)-handed|colou?r-?blind|deaf|blind
        |diabetic|autistic|dyslexic|self-employed|(?:lactose|gluten)[ -]intolerant|vegan|vegetarian"""),
    exclamation=pattern(r"\b(?:wow|whoa|woah|aww+|ooh|omg)\b[^.!?\n]{1,200}"),
    tag=pattern(r"""
        (?:, ?(?:right|correct|no|yes|yeah|eh|huh|true|or not|or what|am i right|is that (?:right|correct)
        |(?:is|are|was|does|do|did|has|have)(?:n'?t)? (?:i|he|she|it|we|they))|(?<=\w) (?:right|innit))[.!… ]{0,9}$"""),
    of_a_job=pattern(rf"""
        \b(?:work\w*|jobs?|employ\w+|hired|resigned|retired|position|role|intern(?:ship)?|(?:full|part)[- ]time
        |as {_ROLE}|(?:left|quit) .{{1,60}} (?:for|and joined|to join))\b"""),
    of_a_home=pattern(r"""
        \b(?:liv(?:e[sd]?|ing)|resid\w+|relocated|emigrated|settled|based|home|house|flat|apartment|family
        |for (?:work|love|school|college|university))\b"""),
    company=pattern(r" (?:bank|labs|technologies|systems|software|logistics|consulting|industries|solutions|motors)$"),
    circumstance=pattern(rf"""
        as {_ROLE}|(?:together )?with (?:{_NAME}(?: and {_NAME})?|\S+ (?:{_KIN}|family|kids))|in {_NAME}
        |for (?:work|love|good|school|college|university|a (?:new )?job)|full[- ]time|remotely"""),
    starts=pattern(r"\bfrom .+"),
    stops=pattern(r"\b(?:to|until|till|through)\b"),
    change=pattern(r"\b(?:now|new|raised|lowered|increased|reduced|changed|went (?:up|down)|as of|starting|from)\b"),
    one_of_several=pattern(r"""
        (?<!best )(?<!oldest )(?<!eldest )(?<!youngest )(?<!only )\b(?:friend|buddy|mate|pal|colleague|co-?worker
        |(?:team|class|room|flat|house)mate|neighbou?r|(?:grand|step)?(?:son|daughter|child|kid)|(?:step)?(?:brother
        |sister)(?:-in-law)?|sibling|cousin|aunt|uncle|niece|nephew|grand(?:mother|father|ma|pa|parent)|relative|ex
        |client|customer|student|patient|tenant|employee|intern|supplier|teacher|dog|puppy|cat|kitten|pet)s?
        (?:'s .+)?$"""),
    openings=(
        (re.compile(rf"\bI work (?P<at>(?:at|for) {_NAME}) (?P<role>as {_ROLE})\b"), r"I work \g<role> \g<at>"),
        (re.compile(r"^As (an? [\w -]{3,40}), (?=I(?:'m|'ve|'d| am| have| need| want| work| often)\b)"), r"I am \1, "),
    ),
    asides=(
        (re.compile(rf"^I(?:'m| am) an? (?=[A-Z]\w+ [A-Z])(?P<role>{_ROLE})$"), r"My occupation is \g<role>"),
        (
            re.compile(
                rf"^(?:One|Two|Some) of my favou?rites? (?:\w+s )?(?:is|are) (?P<what>{_TITLE})(?: and {_TITLE})?$"
            ),
            r"I like \g<what>",
        ),
        (
            re.compile(rf"^(?P<what>{_TITLE}) is one of my (?:all-time )?favou?rite(?: [a-z]+){{1,2}}s$"),
            r"I like \g<what>",
        ),
        (
            re.compile(
                rf"\b[Mm]y favou?rite (?:game|book|movie|film|band|show|series|author),? (?:called )?(?P<what>{_TITLE})"
            ),
            r"I like \g<what>",
        ),
        (re.compile(rf"^{_WE} been growing (?:my own )?(?P<what>{_CROPS})\b"), r"My hobby is growing \g<what>"),
        (
            re.compile(
                rf"{_BEGUN} (?P<what>{_HOBBIES})(?! (?:around|errands|late|to [A-Z]|for (?:office|compl))){_PURSUED}"
            ),
            r"My hobby is \g<what>",
        ),
        (
            re.compile(rf"{_BEGUN} playing (?:the |acoustic |electric )?(?P<what>{_PASTIMES})(?: and \w+)?{_PURSUED}"),
            r"I play \g<what>",
        ),
        (
            re.compile(
                rf"(?:{_BEGUN} taking|^{_WE} (?:signed up for|enrolled in|started)) (?:an? )?"
                r"(?:weekend |online |evening )?"
                r"(?!(?:an?|the|some|new|online|few|more|my|these|extra|private|\w+ly) )"
                r"(?P<what>\w+) (?:class|classes|lessons)\b"
            ),
            r"I study \g<what>",
        ),
        (re.compile(rf"{_BEGUN} getting into (?P<what>\w+(?: \w+)?)$"), r"I like \g<what>"),
        (re.compile(rf"{_KEPT}\b[Mm]y (?:new )?(?P<what>{_GEAR}){_NOUN_ENDS}"), r"I own a \g<what>"),
        (
            re.compile(rf"{_KEPT}\b[Mm]y (?:new )?(?P<what>{_PRODUCT})(?: (?:{_DURABLES}))?{_NOUN_ENDS}"),
            r"I own a \g<what>",
        ),
        (
            re.compile(
                r"\b[Mm]y (?:passion|love) for (?P<what>[a-z]+ing|(?!the|my|our|her|him|you)[a-z]+)"
                r"(?=$|,| and \w+ing$| (?:and|is|has|with|into|to)\b)"
            ),
            r"I like \g<what>",
        ),
        (
            re.compile(rf"\b[Mm]y (?:new |current )?(?:job|role|position) (?P<role>as {_ROLE})(?=$|,| at | and )"),
            r"I work \g<role>",
        ),
        (re.compile(r"^I(?:'m| am) an? (?P<of>[A-Z]\w+) citizen$"), r"My nationality is \g<of>"),
        (
            re.compile(
                rf"\b[Mm]y (?P<what>(?:(?!own |entire |whole |current |new )[a-z]+ ){{1,2}}collection){_NOUN_ENDS}"
            ),
            r"I own a \g<what>",
        ),
        (re.compile(rf"{_JOB_AT}(?P<employer>[A-Z][\w&.-]*+(?: [A-Z][\w&.-]*+){{0,3}})$"), r"I work at \g<employer>"),
        (re.compile(rf"{_MY} (?P<kin>{_KIN}|{_PETS}),? (?P<name>{FIRST_NAME}(?: [A-Z][a-z]+)?)\b"), _IS_MY),
        (re.compile(rf"{_MY} (?P<kin>{_PETS}),? (?P<name>[A-Z][a-z]+)\b(?! [A-Z])(?<!day)"), _IS_MY),
        (re.compile(rf"^My (?P<kin>{_KIN}),? (?P<name>[A-Z][a-z]+)\b(?! [A-Z])"), _IS_MY),
        (
            re.compile(rf"^{_WE} (?:got|adopted) (?:a|another) (?:new )?(?P<kin>{_PETS}) named (?P<name>[A-Z][a-z]+)"),
            _IS_MY,
        ),
        (
            re.compile(
                rf"{_KEPT}\b[Mm]y (?:new )?([A-Z][\w-]+ (?:[A-Z0-9][\w-]* ){{0,3}}(?:[a-z]+ic )?(?:{_DURABLES}))"
                rf"{_NOUN_ENDS}"
            ),
            r"I own a \1",
        ),
        (
            re.compile(rf"{_KEPT}\b[Mm]y new ((?:(?!and |for |to )[a-z0-9-]+ ){{1,2}}(?:{_DURABLES})){_NOUN_ENDS}"),
            r"I own a \1",
        ),
    ),
    completions=(
        (re.compile(r"^[Ii]'?m "), "I'm "),
        (re.compile(r"^i\b"), "I"),
        (re.compile(r"^(I (?:work|live) in) the (?:city|town) of "), r"\1 "),
        (re.compile(rf"{_JOB_AT}[A-Z].*"), r"\g<job>"),
        (re.compile(r"^((?:I|[Ww]e) live in .+?) with .+"), r"\1"),
        (re.compile(r"^I work (?:remotely|full[- ]time|part[- ]time) (?=as |at |for )"), "I work "),
        (
            re.compile(r"^(?i:(?:just )?(yesterday|last \w+|\w+ \w+ ago)),? (I (?:joined|bought|got|adopted) .+)"),
            r"\2 \1",
        ),
        (re.compile(r"^(?=(?:live|work) (?:in|at|as|for) |speak [A-Z]|am )"), "I "),
        (re.compile(r"^(?:[Jj]ust )?(?=(?:[Mm]oved to|[Jj]oined) [A-Z])"), "I "),
        (
            re.compile(rf"^{_WE} been using (?P<what>(?:the |an? |my )?[A-Z].*?){_SO_FAR}$"),
            r"I use \g<what>",
        ),
        (
            re.compile(
                rf"^{_WE} been (?P<what>playing (?:the )?(?:{_PASTIMES})|(?:learning|studying) [A-Z]\w+){_SO_FAR}$"
            ),
            r"I am \g<what>",
        ),
        (
            re.compile(rf"^{_WE} been taking (?:an? )?(\w+) (?:class|classes|lessons)(?: at .+?)?{_SO_FAR}$"),
            r"I study \1",
        ),
        (re.compile(rf"^{_WE} been (collecting [\w ]+?){_SO_FAR}$"), r"I like \1"),
        (re.compile(r"^I(?:'m| am|'ve been) (?:really |also |very much )?into (.+?)(?: lately)?$"), r"I like \1"),
        (re.compile(r"^I(?:'m| am) an? (?:big|huge|avid) ([\w ]*(?:game|movie|film|book)) fan$"), r"I like \1s"),
        (re.compile(r"^I own a (?=[AEIOaeio])"), "I own an "),
        (re.compile(r"^I(?:'m| am) an? (?:big|huge|avid|lifelong) ([\w ]+) fan$"), r"I am a fan of \1"),
        (re.compile(r"^((?:The )?[A-Z][\w ]+) is one of my (?:all-time )?favou?rites?(?: \w+s)?$"), r"I like \1"),
        (re.compile(rf"^([Mm]y (?:{_KIN}|grandma|grandpa|{_PETS}) is [0-9]{{1,2}})$"), r"\1 years old"),
        (re.compile(rf"^I am playing (?=(?:the )?(?:{_PASTIMES})$)"), "I play "),
        (re.compile(r"^I(?:'ve| have) always (?:(love|like)d|(enjoy)ed) "), r"I \1\2 "),
        (
            re.compile(
                rf"^{_WE} (?:have|got|bought|purchased|acquired)(?: myself)? (?P<a>an?) (?:brand[ -])?(?:new )?"
                rf"(?P<what>{_MODIFIERS}(?:{_DURABLES}))"
                rf"(?: (?:from|at) (?:[A-Z][\w']*+ ?){{1,3}})? ?{_WHEN}$"
            ),
            r"I own \g<a> \g<what>",
        ),
        (
            re.compile(
                rf"^{_WE} (?:got|adopted) a (?:new |cute |little )?(?P<what>{_PETS})"
                rf"(?: from a shelter(?: in \w+)?)? ?{_WHEN}$"
            ),
            r"I have a \g<what>",
        ),
        (
            re.compile(
                rf"^{_WE} joined (?P<a>an?) (?:new |nearby )?"
                rf'(?P<what>{_MODIFIERS}(?:{_GROUPS})(?: called "[^"]+")?)(?: online)? ?{_WHEN}$'
            ),
            r"I am a member of \g<a> \g<what>",
        ),
    ),
)
