"""The Chinese verbs that state or set an attribute. Adverbials stand before the verb, and end up in the subject."""

from everwhen.understanding.rules.statements.language import rules

RULES = rules(r"""
address: {s}(?:居住|住)在(?P<v>.+[路街道巷].*\d+号.*)
residence: {s}(?:居住|定居|生活|住)[在于]{v}
residence: {s}在{v}(?:居住|生活|定居|住)
^headquarters: {s}(?:的|把|将)?总部{old}(?:搬迁|搬|迁)[到至往]了?{v}
headquarters: {s}的?总部(?:位于|设在|设于|在){v}
^location: (?P<s>.*{premises}){old}(?:搬迁|搬|迁|改|移|换)[到至往在]了?(?P<v>(?!{day}|{clock}).+)
^residence: {s}{old}(?:搬家|搬|移居|迁居)[到去至回]了?{v}
^!residence: {s}搬离了?{v}
^end: {s}(?:延长|续签|续约)[到至]了?(?P<v>{day})
^department: {s}被?{old}(?:调|转)[到至入去]了?(?P<v>.+(?:部|部门|组|团队|科))(?:工作)?
department: {s}在(?P<v>.+(?:部|部门|组|团队|科))(?:工作|上班|任职)
^assignment: {s}被?{old}(?:重新)?(?:(?<![上下微])调|分配|指派|转)[到给至]了?(?!{number}|{when}){v}
^plan: {s}{old}(?:升级|降级|换|改)[到为成用]了?{v}(?:套餐|会员)
plan: {s}(?:使用|用|订阅)(?:的是|了)?{v}套餐
^payment: {s}改(?:用|为|成)(?:通过|用)?{v}(?:付款|支付|结算)
payment: {s}(?:通过|使用|用|以){v}(?:付款|支付|结算)
^runs: {s}{old}(?:升级|更新|降级)[到至为]了?(?P<v>[a-z]+ ?\d\S*)
^version: {s}{old}(?:升级|更新)[到至]了?(?:版本)?(?P<v>v?\d[\d.]*)(?:版本?)?
^tool: {s}[把将](?P<p>.+?){old}(?:迁移|切换|换)[到成至为]了?{v}
^job: {s}被?{old}(?:晋升|提拔|升职|升)[为任成]了?{v}
^name: {s}(?:更名|改名)[为叫成]了?{v}
^manager: {s}(?:改由|转由|交给了?){v}(?:负责|管理)?
^host: (?P<s>.*(?:网站|服务|应用|系统)){old}(?:迁移|搬迁?|迁)[到至]了?(?P<v>.+云|AWS|Azure)上?
risk: {s}(?:是|属于|被?[列评定]为)(?P<v>[低中高])风险(?:客户|等级)?
^set: {x}[把将]{s}{old}{changed}了?{v}
^set: {s}被?{old}{changed}了?{v}(?:举行|召开|进行)?
^switched: {s}{old}(?:改用|换用|换成|切换到|迁移到)了?{v}
^employer: {s}{old}(?:跳槽[到去至]|入职|加入(?!.*(?:会|队|组|俱乐部|社|项目|群)))了?{v}
^!employer: {s}从{v}(?:离职|辞职)
^!employer: {s}离开了(?P<v>.+(?:公司|贸易|科技|集团|银行|物流))
^is: {s}(?:被任命为|出任|成为|当上|接任|当选)了?{v}
employer: {s}(?:就职于|任职于|供职于|受雇于){v}
workplace: {s}在(?P<v>{city}|家)(?:工作|上班|办公)
employer: {s}[在为]{v}(?:工作|上班|任职)
is: {s}担任{v}
manager: {s}向{v}汇报(?:工作)?
manager: {s}由{v}(?:负责|管理|领导|主管|接手|接管)
^manager: {v}(?:接手|接管)了?{s}
manager: {v}(?:负责管理|负责(?!人)|掌管|主管(?![是为的])|管理(?![员费层系])){s}(?<![是为])
owner: {s}归{v}所有
birthplace: {s}(?:出生[在于]|生于)(?!\d){v}
birthdate: {s}(?:出生于|生于){v}
origin: {s}来自{v}
name: {s}(?:名叫|叫做|叫){v}
age: {s}(?:今年)?(?P<v>{number})岁
^spouse: {s}[和与跟]{v}结婚
school: {s}在(?!{city}[上读就]){v}(?:上学|读书|就读)
school: {s}就读于{v}
studies: {s}(?:在学习?|学习){v}
allergy: {s}对{v}过敏
condition: {s}患有{v}
interest: {s}对{v}(?:感|有)兴趣
is: (?P<s>.+最(?:喜欢|爱)\w{0,2}的.+?)是{v}
prefers: {s}(?:更喜欢|偏好(?![是的])|偏爱){v}
likes: {s}(?:很|非常|特别)?(?:喜欢|喜爱|热爱|爱(?=[吃喝看听]))(?!的)[吃喝]?{v}
!likes: {s}(?:很|非常|特别)?(?:讨厌|厌恶)[吃喝]?{v}
speaks: {s}(?:会说|会讲|能说|说|讲|会)(?P<v>\w{1,5}[语文话])
salary: {s}(?:挣|赚){v}
weight: {s}重(?P<v>{number}.+)
staff: {s}(?:有|拥有)(?P<v>{number})[名个位]?员工
opening: {s}(?P<v>{when})(?:开门|开始营业|开放)
closing: {s}(?P<v>{when})(?:关门|打烊|关闭|停止营业)
start: {s}[在于]?(?P<v>{when})(?:开始|启动|开课|开工)
end: {s}[在于]?(?P<v>{when})(?:结束|到期|过期|失效)
end: {s}的?有效期[至到]{v}
deadline: {s}[在于]?(?P<v>{when})截止
when: {s}(?:定[在于]|安排在|计划[在于]|[在于])?(?P<v>{when})(?:举行|召开|进行)
when: {s}(?:定[在于]|安排在|在){v}
port: {s}(?:运行在|监听|使用)(?:端口)? ?(?P<v>\d+) ?(?:端口)?上?
host: {s}(?:部署|托管)在{v}上?
runs: {s}运行(?:的是|在|着)?(?!时间){v}上?
depends: {s}依赖于?{v}
location: {s}(?:位于|坐落[在于]|存放在|存储在|保存在|放在|停在|设在){v}
location: {s}在(?P<v>.*(?:[楼层室里]|号楼?))
location: (?P<s>.*{premises})在(?P<v>{city}|.*(?:[厅路街园馆店上]|中心))(?:举行|召开)?
tool: {s}(?:使用|用) ?(?P<v>[a-z][a-z0-9 .+#]*?) ?(?:来做|做|作为|来|进行|处理)(?P<p>.+)
set: {s}(?:使用|用|采用)的是{v}
uses: {s}(?:使用|采用|用)(?:的是|(?![户量率期途的于品]))(?P<v>[^是为]+)
class: {s}(?:是|为|处于|被评为|属于){v}(?:的|状态)
is: {s}(?:是|(?<![因认作行成以])为){v}(?<!的)
price: {s}(?:售价|卖|要价|收费){v}
measures: {s}(?:达到了?|高达|达|共计){v}
drives: {s}开(?P<v>一辆.+)
plays: {s}会?(?:弹|踢|打(?=.{1,2}球)){v}
eats: {s}吃{v}
drinks: {s}喝{v}
owns: {s}拥有{v}
has: {s}(?:养了?|养着|(?<![持享含所])有(?![效限])){v}
^class: {s}(?:很|较|偏|被)?(?P<v>{state})
is: (?P<s>.*(?:费|价格?|租金?|工资|薪|预算|额度?|体重|身高|余额|库存))(?P<v>(?:{per})?{number}.*)
""")
