"""Chinese grammar and word classes. No blank parts words, so short ones are fenced by the characters around them."""

import re

from everwhen.understanding.rules.statements.language import Language, classes

_FIRST_PERSON = re.compile("(?<![自忘])(?:我们|咱们|我(?!国))|^用户(?=[的住在是对有喜不现已会])")


def _third_person(text: str, name: str) -> str:
    return _FIRST_PERSON.sub(name, text)


_CLASSES = r"""
numeral: [零一二两三四五六七八九十百千万]
count: (?:\d{1,4}|{numeral}{1,3})
weekday: (?:周|星期|礼拜)[一二三四五六日天]
city = 北京 上海 天津 重庆 深圳 成都 南京 武汉 西安 香港 澳门 台北 长沙 青岛 厦门 合肥 济南 沈阳 大连 长春 哈尔滨 石家庄
    太原 南昌 南宁 昆明 贵阳 拉萨 西宁 银川 海口 三亚 宁波 无锡 东莞 佛山 珠海 烟台 洛阳 桂林 绍兴 嘉兴 南通 唐山 保定
    绵阳 乌鲁木齐 呼和浩特 浦东 海淀 朝阳 广东 广西 浙江 江苏 江西 山东 山西 河南 河北 湖南 湖北 四川 云南 福建 安徽
    陕西 海南 新疆 台湾 东京 首尔 伦敦 巴黎 柏林 纽约 悉尼 日本 新加坡 加拿大 国外 国内 外地 .[州国]
    .{1,4}(?<![超城])[市省县区镇]
number: (?<!第){digits}[万亿千]?|(?<![周期第统唯]){numeral}{1,12}+(?={unit}|[个名位只辆台次人岁条张间件片粒级杯瓶支根]
    |$)(?<!^一)
range: [到至~]
day: (?:\d{4}年|[今明去]年)?{count}月(?:{count}[日号]?[到至~-]{count}[日号]|{count}[日号]|[底初]|份)?
    |(?<!每)(?:[下本上这]个?)?{weekday}|\d{4}-\d\d-\d\d|[下本上]个?[周月]|明天|后天|今天|\d{4}年(?:底)?
    |第?[一二三四]季度|(?<=每月){count}[日号]
clock: (?:早上|上午|中午|下午|晚上|凌晨|早|晚)?(?:{count}点(?:半|[一三]刻|{count}分?|整)?|\d\d?[:：]\d\d)
recurring: 每个?{weekday}|工作日(?<!个工作日)|周末|平时|节假日|每[天晚]|每[周月年]
when: (?:{recurring}|{day}|{clock})+
link: [到至的 -]?
per: 每个?(?:小时|[天周月年晚人次])
purpose: 用于
limit = 前 后 以内 之内
conjunction: ，(?=.)
calendar: {count}月|\d-\d|\d{4}
frequency: 每[天周月年]
dealing = 订 买 转账 汇 捐 借 退 付款
needing: 需要
occasion: (?:假期?|出差|旅行|值班)(?:时间|日期)?$|(?:订单|快递单|发票)编?号$
ago: …前
person: [a-z小老阿王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘于蒋蔡余杜叶程]
    |[苏魏吕丁任沈姚卢姜崔钟谭陆汪范金石廖贾夏韦方白邹孟熊秦邱江尹薛段雷侯龙史陶黎贺顾毛郝龚邵万钱严戴莫孔]|.+·
people = 妻子 丈夫 老婆 老公 [男女]朋友 爸爸? 妈妈? 父亲 母亲 父母 爷爷 奶奶 外公 外婆
modifier = 初始 初步 最初 最终 最新 整体 总体 综合 原始 原 预计 实际 平均 最高 最低 建议 本次 新 新的 总 其 年度
    .+[前后]
relative = [今昨明前后]天 [上下本这]个?(?:[周月]|星期) [今去明前]年 [天周月年半]前
changes = 现在 目前 新 改 换 不是 起
increment: (?:涨价?|降价?|增加|减少|提高|降低|上调|下调|[多少贵]了|便宜)了?{number}(?!.*[到至])
event_lead_in: [在于]$
lodging = 酒店 宾馆 旅[馆店] 饭店 民宿 青旅 招待所 医院 汉庭 如家 希尔顿
bill = 发票 账单
no_home: (?:研发中心|部门|小组|项目|协会|车间)$
region: [广山][东西]|[湖河][南北]|浙江|江[苏西]|四川|云南|福建|安徽|陕西|辽宁|新疆|国外|外地|.+省|.{2}区
common: 的|.有(?!限)|晚上|白天|夜[里间班]|周末|远程|努力|^了|(?:公寓|宿舍|别墅|房子|家|楼|郊区|市中心|乡下|附近|海边
    |一起|二手.)里?$
relational: [由在].
of: ~的…
finite: 是
old: (?:(?<![自理路])[从由].+?)?
changed: (?:更改|变更|修改|调整|上调|下调|上涨|涨价|降低|下降|降价|提高|提升|增加|减少|推迟|延期|延后|提前|延长|缩短
    |更新|设置|更换|改期|增长|升级|迁移|切换|改|调|涨|降|变|升|设|换|增|减|挪)[为成到至]
premises = 办公室 仓库 店 工厂 诊所 会议 公司 服务器 打印机 钥匙 年会 例会 工作室 培训 婚礼
pronoun: 他|她|它|你|您|[这那]$
hedges = 可能 也许 或许 大概(?![是为\d]) 如果 假如 要是 万一 除非 的话 打算 希望 据说 听说 好像 似乎 觉得 认为 以为
    差一?点 说(?=[，他她]) 表示
# In "喜欢不辣的菜" the negation belongs to the object.
doubts = {hedges} {increment} 想(?=[要去搬换买学在]) 考虑 准备 应该 曾经? (?<![点日号时])[以之]前 过去 原来 原本 本来
    从前 当时 [住去做用]过 但是? 因为 虽然 或者 吗 呢$ 吧$ 是否 什么 哪 谁 即将 将要 将会 请(?<!申请)(?<!邀请)(?![求假])
    计划(?=[搬去换买]) {unread}
unread: ^有[的些]|，.*[是在有住]|[欢爱吃喝买卖用要有][不没][^的]{1,4}的.
change_words = 现在 目前 如今 当前 现已 已经 已(?!婚) 仍然 依然 仍旧 仍 还是(?=.) 还(?=[住在是]) 刚刚 最近 正式 其实
    终于 了$ 再(?=[住在是用有喜吃喝使]) 正(?=在) 现(?=[为任住居]) (?<=的)新(?=[地电手邮]) 将(?=[于在])
additions: 也|还(?=[有会喜养对负使用支])|同时
since: (?P<ahead>[从自]{day}(?:起|开始|以来))，?|自?{day}(?:以来|起)，?
until: 直到{day}
articles: 该
indefinite: 一[个名位只辆台家条间套款种]
vague: {pronoun}|这|那|东西|主意|想法|建议
no_subject: ^(?:然后|所以|而且)|的$|(?<!时间)改$|了.|[暂临]时$|这几天
second_verb = 并且 而且 然后
qualifiers: {per}|{recurring}|，.*|(?![(（]{city}[)）]){aside}
adverbs: {recurring}|{day}|通常|一般|经常|有时|主要|一直|[夏冬春秋]天|都|只
lead_ins = 在 于
single_nouns: (?:审计机构|负责人|董事长|班主任|数据库|服务器|号码?|名称?|费用?|金额?|额度?|期限?|服务商|联系人|医生|牙医
    |房东|经理|主管|总监|主任|教练|银行|域名|编号|妈妈|爸爸|母亲|父亲|学校|日期|时间|剂量|温度|目标|周期|间隔|上限|下限
    |报价|收入|首都|地点|面积|时长|系统|分数|评分|折扣|分支|手机|专业|职级|码|值|率|价|量)$
plural_nouns: (?:表[哥姐弟妹]|姐姐|妹妹|哥哥|弟弟|儿子|女儿|叔叔|阿姨|邻居|室友|同学|学生|病人|朋友|客户|成员|狗|猫)$
word_nouns: ^最(?:喜欢|爱)|^默认|^首选|(?:状态|阶段|等级|级别|优先级|密码|模式|方式|格式|颜色|评级)$
labels: 第|版本|端口|[a-z]
professions = 护士 医生 老师 教师 工程师 程序员 设计师 律师 会计师? 分析师 厨师 建筑师 顾问 作家 记者 司机 研究员 教授
    学生 摄影师 翻译 助理 销售 专员
ranks = 初级 高级 资深 经理 总监 主管 主任 组长 实习生 总裁 董事长
traits = 左撇子 糖尿病 哮喘 色盲 退休 怀孕 .{2}人$
pets: (?:狗|猫|兔子|仓鼠|鹦鹉|乌龟)$
schedule_verbs = 开始 结束 到期 上线 发布 执行 运行 备份 起床 发放 出发 更新 上班 下班 交付
adding_verbs = 支持 接受 提供 销售 出售 认识 教 包含 包括 收藏 种植 供应 维护 参加 擅长 会(?![议员计]) 经营 出口 进口
other_verbs = 需要 要求 允许 服用 支付 欠 收取 保留 保存 容纳 发送 睡 抽 跑 租 处理 生产 接 可以 必须 限制 享受 享有 有
    吃 喝 开会 去 练 游泳 营业 持有 占 工作(?![日室]) 收 花 付 能
guessed_verbs: (?!)
adding_words = 合作 认证 投资 出差
single_words = 收(?![藏费到]) 开会 例会 发放 投保 备份
past: [^为除]了.|[^通超不]过[^期敏]|昨天|上周|去年
noun manager = 负责人 经理 主管 老板 上司 直属上级 领导 直属领导
noun price = 费用 单价 定价
noun spouse = 妻子 丈夫 老婆 老公
noun job title = 职务 岗位 头衔
noun subscription plan: 套餐
noun rent: 月租金?
value level: [低中高](?:风险|等|级)?
value status = 进行中 处理中 待处理 审核中 完成 解决 关闭 开放 营业 暂停 取消 冻结 正常 激活 终止 注销 结束 开启中
value decision = 批准 通过 拒绝 驳回 待审批 待审核
value delivery = 待发货 发货 送达 签收
value payment status = 付款 支付 付清 逾期
value setting = 启用 禁用 停用 开启
value availability = 有货 缺货 售罄 在线 离线 可用
value visibility = 公开 私有
value marital status = 单身 已婚 未婚 结婚 离婚 离异
value diet = 素食者 素食主义者 纯素食者
value colour: [红蓝绿黄黑白灰银棕紫]色
value nationality: (?:中国|美国|英国|德国|法国|日本|加拿大)人
unit price: [美欧日港]?元|块钱?|英镑
unit share: 折
unit duration: 秒钟?|分钟|个?小时|个?工作日|天|周|个月|年
unit size: 平方米|平米|毫?升
unit weight: 公斤|千克|毫?克|斤|吨
unit length = 公里 厘米 米
unit temperature = 摄氏度 度
dating: 自…起|从…起|直到…|…|…|…
"""
_REWRITES = r"""
spelling: ，而?不是[^，]{1,8}$ →
spelling: (?<=[\u3400-\u9fff]) | (?=[\u3400-\u9fff]) →
spelling: 戒([烟酒])了 → 不抽\1
spelling: 不抽酒 → 不喝酒
spelling: 正在(?=..中) →
negation: 不再|并非 →
negation: 不(?![动锈同良足断错少超低得])|没(?=有)|没有?|尚未|未(?![来婚]) →
tense: 一直 →
possessive: {s}的?(?P<a>最(?:喜欢|爱).+)
possessive: (?P<s>.+)的{a}
possessive: (?P<s>Xself|[他她你]们?){a}
possessive: (?P<s>..+?)(?P<a>风险等级|截止日期|负责人|价格|售价|预算|状态|优先级|版本号?|手机号码?|电话号码|总经理
    |首席..官|CEO)
"""
_RULES = r"""
address: {s}(?:居住|住)在(?P<v>.+[路街道巷].*\d+号.*)
residence: {s}(?:居住|定居|生活|住)[在于]{v}
residence: {s}在{v}(?:居住|生活|定居|住)
headquarters: {s}的?总部(?:位于|设在|设于|在){v}
^location: (?P<s>.*{premises}){old}(?:搬迁|搬|迁|改|移|换)[到至往在]了?(?P<v>(?!{day}|{clock}).+)
^residence: {s}{old}(?:搬家|搬|移居|迁居)[到去至回]了?{v}
^end date: {s}(?:延长|续签|续约)[到至]了?(?P<v>{day})
^department: {s}被?{old}(?:调|转)[到至入去]了?(?P<v>.+(?:部|部门|组|团队|科))(?:工作)?
department: {s}在(?P<v>.+(?:部|部门|组|团队|科))(?:工作|上班|任职)
payment method: {s}(?:通过|使用|用|以){v}(?:付款|支付|结算)
^runs: {s}{old}(?:升级|更新|降级)[到至为]了?(?P<v>[a-z]+ ?\d\S*)
^tool: {s}[把将](?P<p>.+?){old}(?:迁移|切换|换)[到成至为]了?{v}
^job title: {s}被?{old}(?:晋升|提拔|升职|升)[为任成]了?{v}
^manager: {s}(?:改由|转由|交给了?){v}(?:负责|管理)?
measures: {s}(?:是|属于|被?[列评定]为)(?P<v>[低中高])(?P<a>风险|优先级)(?:客户|等级)?
^set: {x}[把将]{s}{old}{changed}了?{v}
^set: {s}被?{old}{changed}了?{v}(?:举行|召开|进行)?
^switched: {s}{old}(?:改用|换用|换成|切换到|迁移到)了?{v}
^employer: {s}{old}(?:跳槽[到去至]|入职|加入(?!.*(?:会|队|组|俱乐部|社|项目|群)))了?{v}
^!employer: {s}从{v}(?:离职|辞职)
employer: {s}(?:就职于|任职于|供职于|受雇于){v}
workplace: {s}在(?P<v>{city}|家)(?:工作|上班|办公)
employer: {s}在{v}(?:工作|上班|任职)
works for: {s}[为给]{v}(?:工作|打工)
is: {s}担任{v}
manager: {s}向{v}汇报(?:工作)?
manager: {s}由{v}(?:负责|管理|领导|主管|接手|接管)
^manager: {v}(?:接手|接管)了?{s}
manager: {v}(?:负责管理|负责(?!人)|掌管|主管(?![是为的])|管理(?![员费层系])){s}(?<![是为])
owner: {s}归{v}所有
place of birth: {s}(?:出生[在于]|生于)(?!\d){v}
date of birth: {s}(?:出生于|生于){v}
origin: {s}来自{v}
name: {s}(?:名叫|叫做|叫){v}
age: {s}(?:今年)?(?P<v>{number})岁
school: {s}在(?!{city}[上读就]){v}(?:上学|读书|就读)
school: {s}就读于{v}
studies: {s}(?:在学习?|学习){v}
allergy: {s}对{v}过敏
medical condition: {s}患有{v}
is: (?P<s>.+最(?:喜欢|爱)\w{0,2}的.+?)是{v}
prefers: {s}(?:更喜欢|偏好(?![是的])|偏爱){v}
likes: {s}(?:很|非常|特别)?(?:喜欢|喜爱|热爱|爱(?=[吃喝看听]))(?!的)[吃喝]?{v}
!likes: {s}(?:很|非常|特别)?(?:讨厌|厌恶)[吃喝]?{v}
language spoken: {s}(?:会说|会讲|能说|说|讲|会)(?P<v>\w{1,5}[语文话])
salary: {s}(?:挣|赚){v}
weight: {s}重(?P<v>{number}.+)
number of employees: {s}(?:有|拥有)(?P<v>{number})[名个位]?员工
opening time: {s}(?P<v>{when})(?:开门|开始营业|开放)
closing time: {s}(?P<v>{when})(?:关门|打烊|关闭|停止营业)
start date: {s}[在于]?(?P<v>{when})(?:开始|启动|开课|开工)
end date: {s}[在于]?(?P<v>{when})(?:结束|到期|过期|失效)
end date: {s}的?有效期[至到]{v}
deadline: {s}[在于]?(?P<v>{when})截止
when: {s}(?:定[在于]|安排在|计划[在于]|[在于])?(?P<v>{when})(?:举行|召开|进行)
when: {s}(?:定[在于]|安排在|在){v}
port: {s}(?:运行在|监听|使用)(?:端口)? ?(?P<v>\d+) ?(?:端口)?上?
hosting provider: {s}(?:部署|托管)在{v}上?
runs: {s}运行(?:的是|在|着)?(?!时间){v}上?
location: {s}(?:位于|坐落[在于]|存放在|存储在|保存在|放在|停在|设在){v}
location: {s}在(?P<v>.*(?:[楼层室里]|号楼?))
location: (?P<s>.*{premises})在(?P<v>{city}|.*(?:[厅路街园馆店上]|中心))(?:举行|召开)?
set: {s}(?:使用|用|采用)的是{v}
uses: {s}(?:使用|采用|用)(?:的是|(?![户量率期途的于品]))(?P<v>[^是为]+)
class: {s}(?:是|为|处于|被评为|属于){v}(?:的|状态)
is: {s}(?:是|(?<![因认作行成以])为){v}(?<!的)
price: {s}(?:售价|卖|要价|收费){v}
measures: {s}(?:达到了?|高达|达|共计){v}
vehicle: {s}开(?P<v>一辆.+)
plays: {s}会?(?:弹|踢|打(?=.{1,2}球)){v}
eats: {s}吃{v}
drinks: {s}喝{v}
owns: {s}拥有{v}
has: {s}(?:养了?|养着|(?<![持享含所])有(?![效限])){v}
^class: {s}(?:很|较|偏|被)?(?P<v>{state})
is: (?P<s>.*(?:费|价格?|租金?|工资|薪|预算|额度?|体重|身高|余额|库存))(?P<v>(?:{per})?{number}.*)
"""
LANGUAGE = Language("zh", classes(_CLASSES), _REWRITES, _RULES, _third_person)
