"""The Spanish verbs that state or set an attribute."""

from everwhen.understanding.rules.statements.language import rules

RULES = rules(r"""
address: {s} (?:viven?|residen?) en (?P<v>(?:la |el )?{street} .+)
residence: {s} (?:viven?|residen?|están? viviendo) en {v}
^address: {s} {moved}{old} a (?P<v>(?:la )?{street} .+)
^set: {s} (?:{changed}|{moved}){old} (?:al?|para|hasta) (?P<v>(?:el |las? |los )?(?:{day}|{clock}|{recurring}).*)
^headquarters: {s} (?:{ha}trasladado|trasladó) su sede{old} a {v}
^headquarters: la sede (?:central )?de {s} {moved}{old} a {v}
headquarters: {s} tiene su sede (?:central )?en {v}
headquarters: la sede (?:central )?de {s} (?:está|se encuentra) en {v}
^department: {s} (?:{moved}|{switched}){old} al (?:departamento|equipo) (?:de )?{v}
department: {s} (?:trabaja|está) en el (?:departamento|equipo) (?:de )?{v}
^location: (?P<s>(?:el|la) {premises}.*?) {moved}{old} al? {v}
^residence: {s} {moved}{old} a {v}
^plan: {s} {switched}{old} al? (?:plan|la tarifa) {v}
plan: {s} (?:tiene|está en|usa) (?:el plan|la tarifa) {v}
^payment: {s} {switched}{old} a (?:pagar (?:por|con) )?(?P<v>{payment})
^host: (?P<s>(?:el|la) (?:web|sitio|aplicación|app|página).*?) {changed}{old} a (?!la versión)(?P<v>(?-i:[A-Z])\D*)
^runs: {s} {changed}{old} a (?P<v>(?-i:[A-Z])\S* \d\S*)
^version: {s} {changed}{old} a la versión {v}
version: {s} (?:está en|usa|tiene|ejecuta) la versión {v}
^set: {s} {changed} su {a}{old} a {v}
^set: {s} {changed}{old} (?:al?|hasta) {v}
^set: (?P<s>{party}.*?) {changed} (?:el|la) {a}{old} al? {v}
^set: (?!{party}){x} {changed} (?P<s>(?:el|la) .+?)(?: del? (?:{number}|{day}).*?)? al? {v}
^tool: {s} (?:migró|migra|{ha}migrado|pasó|{ha}pasado) (?P<p>(?:el|la|los|las) .+?)(?: de (?-i:[A-Z]).*?)? a {v}
^switched: (?P<s>(?!el |la ).+?) {switched}{old} a (?P<v>(?-i:[A-Z]).*)
^job: {s} (?:(?:fue|ha sido) (?:ascendid|promovid)[oa]|ascendió|ha ascendido){old} a {v}
^is: {s} (?:(?:fue|ha sido) (?:nombrad|elegid|designad)[oa]|pasó a ser|ha pasado a ser|se convirtió en) {v}
^assignment: {s} (?:fue|ha sido) (?:re)?asignad[oa]{old} al? {v}
assignment: {s} está asignad[oa] al? {v}
^employer: {s} (?:se (?:incorporó|unió|ha incorporado|ha unido) a|(?:empezó|ha empezado|comenzó) a trabajar (?:en|para)
    |fichó por|ha fichado por|(?:fue|ha sido) contratad[oa] por) {v}
^!employer: {s} (?:dejó|ha dejado|se fue de|se ha ido de|renunció a) (?P<v>(?-i:[A-Z]).*)
department: {s} trabaja en (?P<v>{department})
job: {s} trabajan? (?:como|de) {v}
workplace: {s} trabajan? (?:desde|en(?= {city}(?:$| (?-i:[a-z])))|en(?= (?:casa|remoto|la oficina)\b)) {v}
employer: {s} (?:trabajan?|está trabajando) (?:en|para) (?!el proyecto){v}
project: {s} (?:trabajan?|está trabajando) en {v}
manager: {s} (?:reporta a|(?:está|es) (?:dirigid|gestionad|liderad)[oa] por) {v}
^manager: {v} (?:asumió|ha asumido|se (?:hizo|ha hecho) cargo del?)(?: la (?:dirección|gestión) del?)? {s}
manager: {v} (?:dirige|gestiona|lidera|coordina|lleva(?= (?:el|la|las|los) )|se encarga del?|está a cargo del?
    |es (?:el |la )?responsable del?) {s}
owner: {s} (?:pertenece al?|es propiedad del?) {v}
birthplace: {s} nació en {v}
birthdate: {s} nació {v}
origin: {s} es de (?P<v>(?-i:[A-Z]).*)
name: {s} se llama {v}
age: {s} tiene (?P<v>{number}) años
^age: {s} (?:cumplió|ha cumplido) (?P<v>{number})(?: años)?
spouse: {s} está casad[oa] con {v}
^spouse: {s} se (?:casó|ha casado) con {v}
partner: {s} sale con {v}
school: {s} estudia en (?!{city}$){v}
studies: {s} (?:estudian?|aprende|está (?:aprendiendo|estudiando)) {v}
member: {s} (?:es (?:miembro|soci[oa])|forma parte) del? {v}
allergy: {s} (?:es alérgic[oa]|tiene alergia) al? {v}
condition: {s} (?:padece(?: de)?|sufre(?: de)?) {v}
interest: a {s} les? interesan? {v}
likes: al? {s} les? (?:gustan?|encantan?|apasionan?)(?: mucho)? {v}
likes: {s} (?:ama|adora|disfruta(?: del?)?) {v}
!likes: {s} (?:odia|detesta|aborrece) {v}
prefers: {s} prefieren? {v}
speaks: {s} hablan? (?!con |de |por ){v}
payment: {s} pagan? (?:por|con|mediante|en(?= efectivo)) (?P<v>{payment}.*)
salary: {s} (?:ganan?|cobra(?=.* al (?:mes|año)$)) {v}
price: {s} (?:cuestan?|valen?) {v}
weight: {s} pesan? {v}
duration: {s} duran? {v}
staff: {s} (?:tiene|cuenta con|emplea a) (?P<v>(?:\w+ )?{number}) (?:empleados|trabajadores|personas)
opening: {s} abren? {v}
closing: {s} cierran? {v}
start: {s} (?:empiezan?|comienzan?|arranca) {v}
end: {s} (?:terminan?|acaban?|finalizan?|caducan?|expiran?|vencen?|(?:es válid[oa]|está vigente|dura) hasta) {v}
when: {s} (?:está (?:previst|programad|planead|fijad|planificad)[oa]|se celebra(?:rá)?|t(?:iene|endrá) lugar|será) {v}
port: {s} (?:escucha|corre|se ejecuta|funciona) en el puerto {v}
host: {s} (?:está alojad[oa]|se aloja) en {v}
runs: {s} (?:ejecuta|(?:corre|funciona|se ejecuta)(?: con| en| sobre)?) {v}
written: {s} está escrit[oa] en {v}
depends: {s} depende del? {v}
measures: {s} (?:asciende a|está (?:fijad|limitad)[oa] (?:en|a)|está en|se sitúa en) {v}
was: {s} (?:fue|fueron|ascendió a|ascendieron a) {v}
floor: {s} (?:está|se sienta|trabaja) en (?:la|el) (?:(?=.* (?:planta|piso)$)|planta |piso ){v}(?: planta| piso)?
class: {s} están? {v}
location: (?P<s>(?:el|la|los|las) .+?) están? en {v}
location: {s} (?:están? (?:ubicad|situad|guardad|aparcad)[oa]s?|se encuentran?|se celebra|queda) en {v}
location: (?P<s>(?:el|la) {premises}.*?) es en {v}
location: {s} están? (?P<v>(?:debajo|detrás|encima|dentro) del? .+)
uses: {s} (?:usan?|utilizan?) {v}
drives: {s} conduce (?P<v>una? .+)
plays: {s} (?:juega al?|toca|practica) {v}
eats: {s} come {v}
drinks: {s} bebe {v}
owns: {s} posee {v}
^!owns: {s} (?:vendió|ha vendido) su {v}
measures: {s} tienen? una? {a} de {v}
measures: {s} tienen? (?:una? )?(?P<a>riesgo|prioridad|nivel de riesgo) {v}
^class: {s} (?:fue|ha sido|se ha) {v}
is: {s} (?:es|son|están?) (?!\w+ndo\b){v}
has: {s} tienen? (?!que ){v}
""")
