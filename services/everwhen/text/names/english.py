"""English words that help to find names."""

from everwhen.text.names.words import NameWords, listed

WORDS = NameWords(
    stop_words=listed("""a an the i me my mine we us our you your yours he him his she her it its they them their this
        that these those there here who whom whose what which when where why how is are am was were be been being do
        does did done have has had will would can could shall should might must not no yes and or but so if then than
        because as at by for from in into of off on onto out over to up with without about after before since until
        while during also too very just now any some all each every both either neither much many more most other
        another such only own same i'm i've i'd i'll im ive we're we've we'll we'd you're you've you'll you'd they're
        they've they'll he'll she'll it'll don't doesn't didn't can't won't isn't aren't wasn't haven't hasn't couldn't
        wouldn't shouldn't let &"""),
    never_names=listed("""monday tuesday wednesday thursday friday saturday sunday mondays tuesdays wednesdays thursdays
        fridays saturdays sundays january february march april may june july august september october november december
        feb apr aug sep sept oct nov dec mon tue wed thu fri today tomorrow yesterday tonight christmas easter
        thanksgiving halloween english german spanish french italian chinese japanese korean indian mexican american
        british european asian thai greek russian portuguese dutch ok okay hi hey hello thanks thank please sorry wow oh
        yeah yep bye dear lol omg btw fyi asap ps pm tv diy eur usd gbp euro euros dollars percent god mom dad mum ceo
        cfo cto q1 q2 q3 q4 minutes hours days weeks months years times people k congrats q&a canadian australian irish
        mediterranean latin african western option"""),
    openers=listed("""absolutely add again agree ah ahh almost alright already although always among anyone anything
        anyway anyways art ask awesome aw aww back bad balance beautiful besides best better between big book bought
        bring build built business buy call came care change check cheers coffee come community compare congrats cool
        create cute dance day definitely describe draft drive each early eat email enjoy enough even ever everybody
        everyone everything exercise explain family fantastic feel felt few find fine first fix food found fun funny
        game get give glad go gonna good got gotta great guess ha haha hang happy hard heads heads-up health hear heard
        help hmm home hope however huge imagine indeed instead job join keep kind know last late later learn leave life
        like list listen little live long look lost love luck lucky made make man maybe meanwhile meet met mine money
        morning music name nah nature need never new next nice night nobody none nope note nothing often old once one
        oops open order others overall paid pay people perfect perhaps phew plan play plus pretty price progress put
        quick quite rate read ready real recommend remember remind reminder rent right run sad said saw say second see
        self-care sell send sent set several share show simple small sold somebody someone something sometimes soon
        sound speak spent start stay still stop stuff success suggest summer super support sure sweet take talk team
        tell think though thought three through time together told took totally tough travel true trust try turn two ugh
        update use visit wait want wanna watch water way weather week weekend welcome well went whatever whenever
        whether whoa winter wish woah won woohoo work worth write wrote yay year yet yoga yup spring fall autumn four
        five six ten deadline budget status risk team-work teamwork lunch dinner breakfast school class everywhere
        anytime"""),
    opener_endings=("ing", "ed", "ly", "tion", "sion", "ness", "ment", "ity", "ship", "ful", "ous", "ive", "able", "s"),
    after_subject=listed("""is was has had lives lived works worked moved joined left said says told wants wanted likes
        loves hates owns runs leads manages keeps uses pays paid sent called asked signed bought sold needs owes will
        and from speaks prefers charges accepted approved replied wrote hired raised administers reports switched
        changed upgraded quit became relocated migrated started stopped banks earns drives studies enjoys opens
        costs"""),
    titles=listed("mr mrs ms miss dr prof professor doctor sir aunt uncle grandma grandpa coach president"),
    labels=listed("""berth room gate pier dock building hall floor unit flat apartment suite invoice offer quote order
        contract ticket issue bug case sprint release version phase route line platform pump server node rack site
        plan"""),
    organisations=listed("""bakery bank school university college clinic hospital agency studio gym library museum hotel
        restaurant cafe café brewery pharmacy church shelter council club academy institute foundation airlines labs
        group company systems technologies solutions bookshop dealership charity"""),
    definite=listed("the our my"),
    place_words=listed("""street st avenue road lane square park lake river mount mt mountain mountains valley island
        islands beach bay city county canyon forest trail falls coast bridge airport harbour harbor san"""),
    before_person=listed("""friend brother sister wife husband son daughter mother father cousin niece nephew colleague
        coworker boss manager neighbour neighbor partner girlfriend boyfriend hi hey hello thanks dear met told
        asked"""),
    before_company=listed("work_at works_at working_at worked_at work_for works_for job_at joined client customer"),
    before_place=listed("""live_in lives_in living_in lived_in based_in born_in up_in office_in moved_to moving_to
        trip_to flew_to flight_to travel_to near"""),
)
