"""The English words by which `gist` knows a sentence. A word that is in none of these lists stops it."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# They say who tells, that something is so or has changed, and that it is on record. None brings in another party.
NEUTRAL = _words("""
    a an the this that it its they they're they've their them there we we've we're we'll i i've i'm my our ours us
    you you'll you've your who which what where one all is are am has have had having been be being was were got
    gets get gotten does do did as at to of for in into on onto with by under from over up down out back across
    through and so then here now currently presently today just newly officially formally definitely clearly
    indeed actually finally already recently again still also fully full entirely completely ultimately outright
    henceforth immediately right correct new current present latest updated revised final official overall going
    forward forwards onward onwards effective effect starting please fyi ok okay yes well turns turned become
    becomes became remain remains stay stays stand stands sit sits sitting fall falls fallen fell lies come comes
    came go goes gone went land lands landed end ends ended put puts set sets mark marks marked make makes made
    give gives given gave take takes taken took keep keeps hold holds carry carries carried show shows showing
    shown showed read reads list lists listed record records recorded note notes noted log logs logged enter
    entered file files filed filing filings register registry system database profile account paperwork documents
    documentation form books details entry field status confirm confirms confirmed confirmation verify verifies
    verified establish established check checks checked approve approves approved agree agreed decide decided
    decision conclude concluded determine determined find finds found identify identifies identified name names
    named change changes changed switch switches switched update updates amend amends amended corrected adjust
    adjusted assign assigns assigned apply applies treat treats treated treating counting proud happy count counts
    counted consider considers considered regard regards regarded deem deems deemed use using signed sign off
    settle settled review reviews outcome resulted result results team committee panel board desk compliance legal
    analyst analysts know per bank refresh about re regarding done finished complete completed whole really simply
    straight forever place good proof answer news call live active force big quick small looked look purposes
    terms side front validated handling actual kyc mlro stick calling""")

# In any clause, these make a sentence something else than a plain report of the present. The first also open one.
FRAMING = _words("""
    maybe perhaps possibly probably supposedly apparently allegedly reportedly presumably hopefully ideally historically
    if unless suppose assume assuming imagine say is was can could should does did has""")
DOUBTS = (FRAMING - _words("is was can does did has")) | _words("""
    tbc subject hear heard says hearsay gossip word according credit credit-wise fraud sanctions target query question
    forged fake archived expired obsolete superseded outdated reversed
    not no never none nothing nobody neither nor cannot without if unless whether until provided assuming suppose
    supposing supposedly imagine pretend say-so hypothetical hypothetically example exercise test testing scenario
    demo dummy sample fictional theory may might could would should shall will must maybe perhaps possibly
    probably likely unlikely presumably allegedly reportedly seemingly seems seem appears think thinks thinking
    thought believe believes believed guess suspect suspects wonder wondering doubt doubts unsure unclear
    unconfirmed unverified uncertain rumour rumours rumor rumors rumoured rumored claim claims claimed allege
    alleges alleged someone somebody wrong wrongly false falsely untrue mistake mistaken mistakenly error
    erroneously incorrect incorrectly typo ignore disregard deny denies denied reject rejected rejects refuse
    refused decline declined overrule overruled withdrew withdrawn cancel cancelled canceled abandon abandoned
    fail failed fails collapsed plan plans planned planning propose proposes proposed proposal suggest suggests
    suggested suggestion recommend recommends recommended recommendation intend intends want wants wanted wish
    hope hopes hoping expect expects expected considering request requests requested ask asks asked asking offer
    offers offered bid bids draft pending awaiting provisional provisionally tentative tentatively temporary
    temporarily almost nearly soon next later eventually used former formerly previous previously earlier
    originally initially old ago longer either or except partly part partial partially jointly joint minority
    percent kidding joke joking why how when basis unfounded separate separately anything hardly barely scarcely
    rarely potentially arguably apparently lie dream yeah staging sandbox onboarding""")

# Before a colon, they announce what the speaker has to say.
LABELS = (
    r"(?:(?:a|just a|one|some) )?(?:(?:quick|small|last|more|another|final|important|good|big) )?(?:one|thing|note"
    r"|update|correction|reminder|news|heads[- ]up|fyi|confirmed)(?: for (?:the|your) \w+| before (?:lunch|I (?:go"
    r"|forget|log off))| to my (?:earlier|last) \w+)?|psa(?: for the team)?|(?:jot|note|write) (?:this|that) down"
    r"|for (?:the|your|our) (?:handover|notes|record|file|log)"
)

# They add nothing, though their words elsewhere would.
IDIOMS = (
    r"these days|as things stand|from (?:here|now) on|as of (?:now|today)|by the way|heads up|just so you know"
    r"|for now|in case you missed it|before I forget|for the record|at (?:present|the moment)|(?:rang|called"
    r"|emailed|wrote) to (?:say|confirm)|(?-i:[Ss]econd line|[Ff]irst line)|in case anyone asks|(?:don't forget"
    r"|remember|bear in mind|for info) that|(?:remember|note|bear in mind) when you (?-i:[a-z ]{1,30}) that"
    r"|if you need(?: it)?|for your notes|if anyone asks|no more debate|upped sticks and|bear in mind|(?:got|gone"
    r"|went) back and forth|to (?:match|reflect) [a-z ]{1,30}$|no surprise(?: really)?|(?:all that "
    r"|a lot of )?back and forth|btw|fwiw|nowadays|(?:just )?to let you know|I can confirm(?: that)?"
    r"|you should know(?: that)?|in its entirety|up-to-date|to be clear|go ahead and|heard back from \w+(?=,)"
    r"|(?:just )?letting you know(?: that)?|in case it comes up|(?:I )?need you to(?= record| note| log| update)"
    r"|add to (?:the|your) (?:notes|file|record) that|I can tell you(?: that)?|short version|right now|in the end"
    r"|long story short|would you believe it|keep in mind(?: that)?"
    r"|don't forget(?! to)|no (?:debate|mystery|doubt|change)(?= (?:on|about|for) )|you (?:asked|wanted)(?: about"
    r"| to know)?(?=[^,.]{1,60}, )|scra(?:p|tch) the old \w+(?=,)"
    r"|to answer your question|with immediate effect|(?:from|as of) (?:today|this (?:morning|afternoon))|overnight"
    r"|(?:100 ?%|(?:one|a) hundred per ?cent)(?= owned| (?-i:[A-Z]))|lock, stock and barrel|this time|for you"
    r"|(?<=owned) and (?:controlled|operated|run)|(?<=owns) and (?:controls|operates|runs)|and dusted"
    r"|across (?:the board|all [a-z ]{1,20}$)|(?:when|as) you (?:pick|open|work) (?-i:[a-z ]{1,20})$"
    r"|sorry, (?:I )?(?:should have|forgot to) (?:told you|tell you|mention(?:ed)?)(?: sooner| earlier)?(?: that)?"
)

# They open a clause that gives a reason or a circumstance, whose other words are free.
JOINTS = """
    and but so because since after once following given thanks due owing now-that confirms-that though
    although while"""

# Left out of a clause before its shape is looked at.
ADVERBS = _words("""
    now currently presently today just newly officially formally definitely clearly indeed actually finally
    already recently again still fully entirely completely ultimately outright henceforth immediately really
    simply straight wholly solely accordingly squarely duly therefore""")
# At a sentence's start, these are no part of a name that follows them.
OPENERS = _words("""
    a an the this that and but so because since after once following given about re regarding for on in at with as
    fyi ok okay yes well btw yep hey morning sorry also remember rang called visited please treat use put set note
    record update change turns what""")

ORDERS = _words("mark make list flag log enter switch rate class classify reclassify upgrade downgrade move bump")
# Of the joints, those that give a reason.
REASONS = _words("because since as after once following given thanks due owing now-that confirms-that")

GRADES = "very low|very high|low|medium|moderate|elevated|high|severe|critical"
RISK = _words("risk risks risk-wise risk-rated risk-graded risk-rating aml")
OF_RISK = _words("""
    verdict tag joins entered level rating ratings rate rates rated rerated re-rated re-assessed scoring grade
    grades graded regraded grading class classes classed classify classifies classified classification
    reclassified reclassifies category categorise categorises categorised categorize categorizes categorized
    recategorised recategorized tier band bracket bucket group scale scored scores assess assesses assessed
    assessment reassessed reassessment evaluate evaluates evaluated evaluation judge judges judged rank ranks
    ranked ranking flag flags flagged label labels labelled labeled tags tagged designate designates designated
    designation place places placed move moves moved shift shifts shifted raise raises raised lower lowers lowered
    reduce reduces reduced increase increases increased upgrade upgraded downgrade downgraded bump bumped escalate
    escalated reset pose poses posing presents represent represents constitute constitutes qualify qualifies
    belong belongs classing money laundering money-laundering financial crime kyc screening anti""")

STREETS = """
    Street St Road Rd Lane Ln Avenue Ave Way Drive Dr Boulevard Blvd Close Court Ct Crescent Place Pl Square Sq Terrace
    Row Quay Wharf Gardens Hill Park Parade Walk Mews Grove Highway Parkway Circle Yard Embankment"""
OF_ADDRESS = _words("""
    address addresses located location based base situated sited housed move moves moved relocate relocates
    relocated relocation premises office offices site home operate operates operating operations trade trades
    trading occupy occupies occupied occupying reside resides reached contacted work works working run runs
    running shop doors transferred shifted domiciled place premise packed open opened street physical main actual
    exact post mail letters correspondence places placed spot change-of-address""")
# With one of these, it is another of a company's addresses.
ADDRESS_KINDS = {
    "registered": "registered address",
    "head": "headquarters",
    "hq": "headquarters",
    "headquartered": "headquarters",
}

# The first say by themselves that it is about owning. The others do so only of a company.
OWNING = _words("""
    owner ownership owned proprietor proprietorship shareholder shareholding shares stake buyout takeover hands
    ownership-wise handover equity share""")
GETTING = _words("""
    own owns owning bought buys purchased purchases acquired acquires sold belongs belong inherited inherits
    property possession controls controlled held purchase""")
OF_OWNING = _words("""
    sole solely wholly whole entire only rightful named controlling majority control remaining rest person
    individual every registered legal pass passes passed transfer transfers transferred move moves moved
    shifted handed rests rest vests vested picked sale acquisition deal buyer completed complete closed
    done title""")

# What a company is called in a sentence. After a possessive or before "of", it is somebody else.
ROLES = _words("client customer company firm business entity relationship")
# The last word of a name that makes it a company's.
COMPANY_WORDS = _words("""
    ltd limited inc incorporated llc llp plc corp corporation co company gmbh ag sa bv nv ab oy group holdings
    holding partners ventures capital bank trust insurance finance investments industries enterprises
    international trading traders imports exports services solutions systems technologies software labs consulting
    media studios publishing logistics freight shipping transport haulage marine aviation airlines motors energy
    power mining minerals metals steel chemicals plastics textiles timber paper foods beverages farms brewery
    bakery pharma pharmaceuticals medical optics electronics engineering construction properties estates hotels
    retail stores supplies works""")

TAKEN_AWAY = _words("deleted removed dropped struck scrapped retired superseded replaced discontinued dismissed ousted")

TELLERS = _words("""
    the our today 's completed reviewer officer model evaluation analysts head of senior management risk firm
    extract latest current live new periodic annual internal kyc aml customer client company corporate share due
    diligence review assessment reassessment rescoring scoring refresh update check checks screening file files
    record records register registry system database documents filing filings bank compliance team committee desk""")
# All that a clause of no known shape may be made of. The lists above have nouns that could be its real subject.
PLAIN = _words("""
    ¤ § 's , a an the this that it its we we've our i i've which what where who whom whose there one all namely is
    are has have been be being as at to of for in into on with by within remain remains become becomes became stay
    stays stand stands sit sits lies continue continues change retains maintains keep keeps keeping hold holds
    carries serves unchanged ongoing upheld valid new current present latest updated revised final official
    overall live active force effect effective correct confirmed verified established approved agreed decided
    determined identified named recorded listed noted logged entered documented stated captured shown given set
    reset put marked changed switched amended corrected can came back switch update make list enter log got show
    shows reads field entry details status known validated taken made brought we're using""")
PLAIN_FOR = {
    "risk level": RISK
    | _words("""
        level rating grade class classification category tier band bracket segment population matrix scale score
        scoring assessment determination designation profile standing rate rates rated graded classed classify
        classifies classified reclassified categorised categorized assessed reassessed scored ranks ranked flagged
        labelled tagged designated placed moved raised upgraded downgraded assigned allocated attached treat
        treated deemed regarded counts qualifies falls belongs applies apply applied pose poses posed presents
        represents attracts warrants brings includes received bears label monitored regard judge consider deem
        verdict heading ranking held classes shifted altered attributed awarded arising finds outcome constitutes
        terms fixed considers grading presenting entails resulted making flag degree among framework residual
        result produced adjustment assess judged regards tag money laundering financial crime kyc anti"""),
    "address": _words("""
        address located location based base situated sited housed houses moved relocated settled premises office
        offices home seat place business operate operates operating trade trades trading conducts runs from out
        occupies resides residence resident domiciled reached reachable contacted main principal permanent
        physical street actual registered head headquartered headquarters use uses using calls places gives lists
        taken up completed move relocation resettled installed building made does change adopted everything house
        transferred operations found sitting legal run bears set"""),
    "owner": _words("""
        owner ownership owned own owns owning proprietor shareholder hands belongs controls control held sole only
        entire full whole rightful legal lawful true registered controlling majority person individual behind passed
        transferred rests vests vested assumed taken acquired bought under shares share every capital title
        gained single ultimate privately stake equity issued possesses natural actual real
        belonging belong possession received traced conveyed operates sit owning purchase completed"""),
}

KNOWN = NEUTRAL | DOUBTS | RISK | OF_RISK | OF_ADDRESS | OWNING | OF_OWNING | ROLES
KNOWN |= {*JOINTS.split(), "hq", "i'll", "looks", "heads", "quick", "before", "'s", "save", "ta", "address-wise"}
