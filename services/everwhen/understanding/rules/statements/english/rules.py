"""The English verbs that state or set an attribute."""

from everwhen.understanding.rules.statements.language import rules

RULES = rules(r"""
residence: {s} (?:lives?|resides?|{be} (?:living|residing)) in {v}
address: {s} (?:lives?|resides?) (?:at|on) (?P<v>\d.+|.+ (?:Street|Road|Avenue|Lane).*)
^set: {s} {moved}{old} to (?P<v>(?:the )?(?:{day}|{clock}|{recurring}|{number}(?!\w| [A-Z])).*)
^set: {s} {was}?(?:brought|pulled|moved) forward{old} to {v}
^end: {s} {was}(?:extended|renewed) (?:until|to|through) {v}
^plan: {s} {did}(?:upgraded|downgraded|switched|moved|changed){old} to (?P<v>.+?) (?:plan|tier)
plan: {s} (?:{be} on|subscribes? to|{be} subscribed to|has|have) (?P<v>(?:the|an?) \w+) (?:plan|tier)
^team: {s} (?:{moved}{old} to|{did}joined) (?P<v>the .+?) team
^department: {s} (?:{moved}{old} to|{did}joined) {v} department
team: {s} (?:{be}|works?) (?:on|in|part of) (?P<v>the .+?) team
department: {s} (?:{be}|works?) in {v} department
department: {s} works? in (?P<v>{department})
^department: {s} {moved}{old} to (?P<v>{department})
^address: {s} {did}moved{old} to (?P<v>\d+\w? (?-i:[A-Z]).+|.+ (?:Street|Road|Avenue|Lane).*)
^headquarters: {s} {did}(?:moved|relocated) (?:its|their) (?:headquarters|head office|HQ){old} to {v}
^headquarters: {s}'s (?:headquarters|head office|HQ) {moved}{old} to {v}
headquarters: {s}'s (?:headquarters|head office|HQ) {be} (?:located )?in {v}
headquarters: {s} (?:{be} headquartered|has its (?:headquarters|head office)) in {v}
^host: (?P<s>.*\b{software}) (?:{moved}|{was}?migrated){old} to (?P<v>{host})
^location: (?P<s>(?:the|\S+'s) .*?{premises}) {moved}{old} to {v}
^set: (?P<s>(?:the|\S+'s) .+?) (?:{moved}|{was}?migrated){old} to (?P<v>(?!room).+)
^residence: {s} {did}(?:moved|relocated|emigrated)(?: back)?{old} to {v}
^residence: {s} {did}settled in {v}
^!residence: {s} {did}moved (?:out of|away from) {v}
^set: {s} {did}(?:switched|moved) (?:its|their|his|her|Xself's) {a}{old} to {v}
^tool: {s} {did}(?:moved|migrated|switched|ported) (?P<p>(?!from|to|over|back|jobs).+?){old} to {v}
^payment: {s} {did}(?:switched|changed){old} to (?:paying by )?(?P<v>{payment})
^switched: {s} {did}(?:switched|migrated|changed)(?: over| back)?{old} to {v}
^switched: {s} {did}replaced {x} with {v}
^rate: {s} {did}{changed} \S+ (?:hourly )?rate{old} to {v} (?:an|per) hour
^set: {s} {did}{changed} (?:its|their|his|her|Xself's) {a}{old} to {v}
^set: (?P<s>{party}.*?) {did}{changed} the {a}{old} to {v}
^set: (?!{party}){x} {did}{changed} (?P<s>(?:the|\S+'s) .+?){old} to {v}
^runs: {s} {was}?(?:upgraded|updated|downgraded){old} to (?P<v>(?-i:[A-Z])\S* \d\S*)
^version: {s} {was}?(?:upgraded|updated|downgraded|bumped){old} to (?:version |v){v}
version: {s} (?:{be} (?:on|at)|runs?|runs? on) version {v}
^set: (?P<s>the .*(?:branch|name)) {was}renamed to {v}
^set: {x} {did}turned (?P<s>the .+?) (?:up|down) to {v}
^written: {s} {was}rewritten in {v}
^name: {s} {was}renamed(?: to)? {v}
^set: {s} (?:{was}|{did}){changed}(?: by {x})?{old} (?:to|until|(?<=rescheduled )for) {v}
^job: {s} {was}(?:promoted|demoted){old} to {v}
^is: {s} (?:{was}(?:appointed|named|elected|made)|{did}(?:became|become|took over as|taken over as))(?: as)? {v}
^!is: {s} {did}(?:stepped down|resigned|retired) as {v}
^is: {s} {did}(?:replaced|succeeded) {x} as {v}
^assignment: {s} {was}(?:re)?assigned{old} to {v}
assignment: {s} {be} assigned to {v}
^employer: {s} (?:{did}(?:joined|started (?:working |a job |a new job )?at)|{was}hired by) {v}
^employer: {s} {did}(?:left|quit) {x} (?:for|and joined|to join) {v}
^!employer: {s} {did}(?:left|quit|resigned from|retired from|(?:quit|left) \S+ job at) (?P<v>(?-i:[A-Z]).*)
^!uses: {s} {did}(?:stopped using|dropped|ditched) {v}
^uses: {s} {did}(?:started using|adopted) (?P<v>(?-i:[A-Z]).*)
^has: {s} {did}adopted {v}
^!owns: {s} {did}sold (?:his|her|their|its|Xself's|the) {v}
job: {s} (?:works?|{be} (?:working|employed)) as {v}
employer: {s} (?:works? (?:at|for)|{be} (?:working (?:at|for)|employed (?:by|at))) {v}
workplace: {s} (?:works?|{be} working) (?:in|from|out of) {v}
project: {s} (?:works?|{be} working) on {v}
manager: {s} reports? to {v}
manager: {s} {be} (?:managed|led|run|headed|handled) by {v}
^manager: {v} {did}(?:took|taken) over {s}(?: from {x})?
^manager: {s} {was}(?:taken over by|handed over to) {v}
manager: {v} (?:manages|leads|heads|oversees|chairs|{be} (?:in charge of|responsible for|managing|leading)) {s}
manager: (?P<v>.+?) (?:manage|lead) (?P<s>the .+)
owner: {s} (?:{be} owned by|belongs? to) {v}
^owner: {s} {was}(?:acquired by|bought by|sold to) {v}
birthplace: {s} (?:was|were) born in {v}
birthdate: {s} (?:was|were) born {v}
origin: {s} (?:{be}|comes?) (?:originally )?from {v}
name: {s} {be} (?:called|named) {v}
age: {s} (?:{be}|turned) (?P<v>{number}) years? old
^age: {s} {did}turned (?P<v>{number})
age: (?P<s>(?-i:[A-Z][a-z]+)) {be} (?P<v>\d\d?)
spouse: {s} {be} married to {v}
^spouse: {s} (?:{did}married|got married to) {v}
^!spouse: {s} (?:{did}divorced|{be} divorced from) {v}
partner: {s} {be} (?:dating|engaged to) {v}
school: {s} (?:goes to|attends) (?P<v>.*(?:School|Primary|Academy|College|University|High).*)
school: {s} (?:studies|study|{be} (?:studying|enrolled)) at {v}
studies: {s} (?:studies|study|{be} (?:studying|learning)) {v}
member: {s} {be} an? member of {v}
allergy: {s} (?:{be} allergic to|(?:has|have) an allergy to) {v}
allergy: {s} (?:has|have) an? {v} allergy
condition: {s} (?:suffers? from|{was}diagnosed with) {v}
interest: {s} {be} (?:interested in|passionate about) {v}
likes: (?P<s>(?:the|\S+'s) (?:\w+ )?(?:\w+s|children)|\w+ and \w+|they) like {v}
likes: {s} (?:likes|loves?|enjoys?|adores?|{be} (?:fond|an? (?:big |huge )?fan) of) {v}
!likes: {s} (?:hates?|dislikes?|detests?|loathes?) {v}
prefers: {s} prefers? {v}
speaks: {s} (?:speaks?|{be} fluent in) {v}
payment: {s} pays? (?:by|via|with|in(?= cash)) {v}
bank: {s} banks? (?:with|at) {v}
rate: {s} (?:charges?|bills?) {v} (?:an|per) hour
salary: {s} (?:earns?|{be} paid) {v}
price: {s} (?:costs?|{be} priced at|sells? for) {v}
weight: {s} weighs? {v}
duration: {s} (?:lasts?|takes?(?= \S+ (?:minute|hour|day|week|month))) {v}
staff: {s} (?:has|have|employs?) (?P<v>(?:\w+ )?{number}) (?:employees|staff|people)
risk: {s} {be} (?:(?:rated|classified|classed|considered) )?(?:as )?(?:an? )?(?P<v>low|medium|high)[ -]risk(?: \w+)?
opening: {s} opens? {v}
closing: {s} (?:closes?|shuts?) {v}
start: {s} (?:starts?|begins?|kicks? off) {v}
end: {s} (?:ends?|expires?|finish(?:es)?|(?:{be} valid|runs?|lasts?) (?:until|through)) {v}
when: (?P<s>.*(?:review|audit|inspection|check-?up|renewal|release|delivery)) {be} due {v}
deadline: {s} {be} due {v}
when: {s} (?:{be} (?:planned|scheduled|set|booked|slated|held)|takes? place) {v}
port: {s} (?:runs?|listens?|{be} (?:running|listening)) on port {v}
host: {s} (?:{be} (?:hosted|deployed) (?:on|by|at|with|in)|runs? (?:on|in)(?= {host}$)) {v}
runs: {s} (?:runs?|{be} running)(?: on)? {v}
written: {s} {be} (?:written|built) (?:in|with|on) {v}
floor: {s} (?:{be}|sits?|works?) on (?:the (?=.* floor$)|floor ){v}(?: floor)?
depends: {s} (?:depends?|rel(?:y|ies)) on {v}
location: {s} (?:{be} (?:located|based|situated|stored|kept|parked|held)|takes? place) (?:in|at
    |on) (?!(?:the )?(?:{day}|{clock}|{recurring})){v}
location: (?P<s>(?:the|\S+'s) .*?{premises}) {be} (?:in|at) (?!(?:the )?(?:{day}|{clock}|{recurring})){v}
location: (?P<s>(?:the|\S+'s) .+?) {be} (?:in |inside |(?=under|behind))(?!(?:the )?(?:{day}
    |{clock}|{recurring}))(?P<v>(?:\w+ )?the .+)
uses: {s} (?:uses?|{be} using) {v}
drives: {s} drives? (?P<v>an? .+)
plays: {s} plays? {v}
eats: {s} eats? {v}
drinks: {s} drinks? {v}
owns: {s} owns? {v}
measures: {s} (?:has|have) an? {a} of {v}
measures: {s} (?:has|have) (?:an? )?(?P<v>low|medium|high) {a}
measures: {s} (?:amounts? to|totals?|stands? at|comes? to|{be} (?:set|capped|fixed|limited) (?:to|at)) {v}
set: {s} {be} set to {v}
^class: {s} {was}(?P<v>\w+ed|paid|done|frozen|sold out|turned o(?:n|ff))
is: {s} {be} (?!\w+ing\b(?<!pending)(?<!ongoing)(?<!failing)(?<!passing)(?<!Beijing) ){v}
was: {s} (?:was|were) {v}
has: {s} (?:has|have)(?: got)? (?!\w+ed\b|been|to |\w+en\b(?<!teen)(?<!seven)(?<! ten)(?<!children)|{past}\b){v}
""")
