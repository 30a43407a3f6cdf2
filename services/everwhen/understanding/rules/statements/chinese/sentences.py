"""Chinese grammar and word classes. No blank parts words, so short ones are fenced by the characters around them."""

import re

from everwhen.understanding.rules.statements.chinese.places import PLACES
from everwhen.understanding.rules.statements.chinese.rules import RULES
from everwhen.understanding.rules.statements.language import Language, words

_FIRST_PERSON = re.compile("(?<![自忘])(?:我们|咱们|我(?!国))|^用户(?=[的住在是对有喜不现已会])")
_NUMERAL = "[零一二两三四五六七八九十百千万]"
_N = rf"(?:\d{{1,4}}|{_NUMERAL}{{1,3}})"
_WEEKDAY = "(?:周|星期|礼拜)[一二三四五六日天]"
_ADJECTIVES = {
    "level": "[低中高](?:风险|等|级)?",
    "status": words(
        "进行中 处理中 待处理 审核中 完成 解决 关闭 开放 营业 暂停 取消 冻结 正常 激活 终止 注销 结束 开启中"
    ),
    "status?": words("签署 过期"),
    "decision": words("批准 通过 拒绝 驳回 待审批 待审核"),
    "delivery": words("待发货 发货 送达 签收"),
    "payment status": words("付款 支付 付清 逾期"),
    "setting": words("启用 禁用 停用 开启"),
    "availability": words("有货 缺货 售罄 在线 离线 可用"),
    "obligation": words("必须 必填 可选 强制"),
    "visibility": words("公开 私有"),
    "validity": words("有效 无效"),
    "marital status": words("单身 已婚 未婚 结婚 离婚 离异"),
    "diet": words("素食者 素食主义者 纯素食者"),
    "colour?": "[红蓝绿黄黑白灰银棕紫]色",
    "nationality": "(?:中国|美国|英国|德国|法国|日本|加拿大)人",
}


def _third_person(text: str, name: str) -> str:
    return _FIRST_PERSON.sub(name, text)


_MACROS = {
    "number": rf"(?<!第){{digits}}[万亿千]?|(?<![周期第统唯]){_NUMERAL}{{1,12}}+(?={{unit}}"
    rf"|[个名位只辆台次人岁条张间件片粒级杯瓶支根]|$)(?<!^一)",
    "range": "[到至~]",
    "day": rf"(?:\d{{4}}年|[今明去]年)?{_N}月(?:{_N}[日号]?[到至~-]{_N}[日号]|{_N}[日号]|[底初]|份)?"
    rf"|(?<!每)(?:[下本上这]个?)?{_WEEKDAY}|\d{{4}}-\d\d-\d\d"
    rf"|[下本上]个?[周月]|明天|后天|今天|\d{{4}}年(?:底)?|第?[一二三四]季度|(?<=每月){_N}[日号]",
    "clock": rf"(?:早上|上午|中午|下午|晚上|凌晨|早|晚)?(?:{_N}点(?:半|[一三]刻|{_N}分?|整)?|\d\d?[:：]\d\d)",
    "recurring": rf"每个?{_WEEKDAY}|工作日(?<!个工作日)|周末|平时|节假日|每[天晚]|每[周月年]",
    "when": "(?:{recurring}|{day}|{clock})+",
    "link": "[到至的 -]?",
    "per": "每个?(?:小时|[天周月年晚人次])",
    "purpose": "用于",
    "limit": "前|后|以内|之内",
    "conjunction": "，(?=.)",
    "calendar": rf"{_N}月|\d-\d|\d{{4}}",
    "frequency": "每[天周月年]",
    "dealing": "订|买|转账|汇|捐|借|退|付款",
    "needing": "需要",
    "occasion": "(?:假期?|出差|旅行|值班)(?:时间|日期)?$|(?:订单|快递单|发票)编?号$",
    "numbered": "码|寸|号|路|端口",
    "ago": "…前",
    "person": "[a-z小老阿王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘于蒋蔡余杜叶程]"
    "|[苏魏吕丁任沈姚卢姜崔钟谭陆汪范金石廖贾夏韦方白邹孟熊秦邱江尹薛段雷侯龙史陶黎贺顾毛郝龚邵万钱严戴莫孔]|.+·",
    "no_home": "(?:研发中心|部门|小组|项目|协会|车间)$",
    "bill": "发票|账单",
    "region": ".国|日本|加拿大|欧洲|广东|浙江|江苏|四川|云南|山东|福建|湖南|湖北|.+省|.{2}区",
    "common": "的|.有(?!限)|晚上|白天|夜[里间班]|周末|远程|努力|^了|(?:公寓"
    "|宿舍|别墅|房子|家|楼|郊区|市中心|乡下|附近|海边|一起|二手.)里?$",
    "relational": "[由在].",
    "of": "~的…",
    "finite": "是",
    "old": "(?:(?<![自理路])[从由].+?)?",
    "changed": words("""
        改 更改 变更 修改 调整 调 上调 下调 涨 上涨 涨价 降 降低 下降 降价 提高 提升 增加 减少 推迟 延期 延后 提前
        延长 缩短 变 更新 升 设置 设 更换 换 增 减 改期 挪 增长 升级 迁移 切换
    """)
    + "[为成到至]",
    "state": "|".join(_ADJECTIVES.values()),
    "city": PLACES,
    "premises": words("办公室 仓库 店 工厂 诊所 会议 公司 服务器 打印机 钥匙 年会 例会 工作室 培训 婚礼"),
    "pronoun": "他|她|它|你|您|[这那]$",
}

LANGUAGE = Language(
    code="zh",
    gap="",
    markers="",
    macros=_MACROS,
    third_person=_third_person,
    spellings=(
        ("，而?不是[^，]{1,8}$", ""),
        ("^(?:对了|其实|另外)，", ""),
        ("(?<=[\u3400-\u9fff]) | (?=[\u3400-\u9fff])", ""),
        ("戒([烟酒])了", r"不抽\1"),
        ("不抽酒", "不喝酒"),
        ("正在(?=..中)", ""),
        ("吸烟", "抽烟"),
    ),
    doubts=words("""
        可能 也许 或许 大概(?![是为\\d]) 如果 假如 要是 万一 打算 想(?=[要去搬换买学在]) 希望 考虑 准备 应该 据说
        听说 好像 似乎 觉得 认为 曾经? (?<![点日号时])以前 (?<![点日号时])之前 过去 原来 原本 从前 当时 [住去做用]过
        但是? 因为 虽然 或者 吗 呢$ 吧$ 是否 什么 哪 谁 请(?<!申请)(?<!邀请)(?![求假]) 即将 将要 将会
        计划(?=[搬去换买]) 说(?=[，他她]) 表示
    """)
    # In "喜欢不辣的菜" the negation belongs to the object.
    + "|^有[的些]|，.*[是在有住]|[欢爱吃喝买卖用要有][不没][^的]{1,4}的.",
    change_words=words("""
        现在 目前 如今 当前 现已 已经 已(?!婚) 仍然 依然 仍旧 仍 还是(?=.) 还(?=[住在是]) 刚刚 最近 正式 其实 了$
        再(?=[住在是用有喜吃喝使]) 正(?=在) 现(?=[为任住居]) (?<=的)新(?=[地电手邮]) 将(?=[于在])
    """),
    additions="也|还(?=[有会喜养对负使用支])|同时",
    negations=(("不再|并非", ""), ("不(?![动锈同良足断错少超低得])|没(?=有)|没有?|尚未|未(?![来婚])", "")),
    since=r"(?P<ahead>[从自]{{day}}(?:起|开始|以来))，?|自?{{day}}(?:以来|起)，?",
    until="直到{day}",
    event_time=rf"(?:昨天|今天|上个?[周月]|[去今]年|这个?[周月]|{_N}个?[天周月年]前|{{day}})(?=[，从搬加入跳被升调离接])，?",
    dated_tenses=(("一直", ""),),
    word_order=(),
    rules=RULES,
    articles="该",
    indefinite="一[个名位只辆台家条间套款种]",
    vague="{pronoun}|这|那|东西",
    no_subject="^(?:然后|所以|而且)|的$",
    second_verb="并且|而且|然后",
    qualifiers=r"{per}|{recurring}|[（(，].*",
    adverbs="{recurring}|{day}|通常|一般|经常|有时|主要|一直|[夏冬春秋]天|都|只",
    lead_ins="在|于",
    possessives=(
        "{s}的?(?P<a>最(?:喜欢|爱).+)",
        "(?P<s>.+)的{a}",
        "(?P<s>Xself|[他她你]们?){a}",
        "(?P<s>..+?)(?P<a>风险等级|截止日期|负责人|价格|售价|预算"
        "|状态|优先级|版本号?|手机号码?|电话号码|总经理|首席..官|CEO)",
    ),
    synonyms={
        "manager": "负责人|经理|主管|老板|上司|直属上级|领导|直属领导",
        "price": "费用|单价|定价",
        "spouse": "妻子|丈夫|老婆|老公",
        "job title": "职务|岗位|头衔",
        "subscription plan": "套餐",
        "rent": "月租金?",
    },
    single_nouns=words("""
        医生 牙医 房东 经理 负责人 主管 总监 董事长 主任 班主任 教练 银行 数据库 服务器 域名 号码? 编号 码 名称?
        妈妈 爸爸 母亲 父亲 学校 日期 时间 剂量 温度 值 目标 费用? 金额? 率 额度? 价 期限? 周期 间隔 上限 下限 量
        报价 收入 首都 地点 面积 时长 系统 分数 评分 折扣 审计机构 服务商 分支 联系人
        手机 专业 职级
    """)
    + "$",
    plural_nouns=words(
        "姐姐 妹妹 哥哥 弟弟 儿子 女儿 表[哥姐弟妹] 叔叔 阿姨 邻居 室友 同学 学生 病人 狗 猫 朋友 客户 成员"
    )
    + "$",
    word_nouns="^最(?:喜欢|爱)|^默认|^首选|(?:状态|阶段|等级|级别|优先级|密码|模式|方式|格式|颜色|评级)$",
    labels="第|版本|端口|[a-z]",
    adjectives=_ADJECTIVES,
    professions=words("""
        护士 医生 老师 教师 工程师 程序员 设计师 律师 会计师? 分析师 厨师 建筑师 顾问 作家 记者 司机 研究员 教授
        学生 摄影师 翻译 助理 销售 专员
    """),
    ranks=words("初级 高级 资深 经理 总监 主管 主任 组长 实习生 总裁 董事长"),
    traits=words("左撇子 糖尿病 哮喘 色盲 退休 怀孕 .{2}人$"),
    pets="(?:狗|猫|兔子|仓鼠|鹦鹉|乌龟)$",
    units={
        "price": "[美欧日港]?元|块钱?|英镑",
        "share": "折",
        "duration": "秒钟?|分钟|个?小时|个?工作日|天|周|个月|年",
        "size": "平方米|平米|毫?升",
        "weight": "公斤|千克|毫?克|斤|吨",
        "length": "公里|厘米|米",
        "temperature": "摄氏度|度",
    },
    schedule_verbs=words("开始 结束 到期 上线 发布 执行 运行 备份 起床 发放 出发 更新 上班 下班 交付"),
    adding_verbs=words(
        "支持 接受 提供 销售 出售 认识 教 包含 包括 收藏 种植 供应 维护 参加 擅长 会(?![议员计]) 经营 出口 进口"
    ),
    other_verbs=words("""
        需要 要求 允许 服用 支付 欠 收取 保留 保存 容纳 发送 睡 抽 跑 租 处理 生产 接 可以 必须 限制 享受 享有 有 吃
        喝 开会 去 练 游泳 营业 持有 占 工作(?![日室]) 收 花 付 能
    """),
    guessed_verbs="(?!)",
    adding_words=words("合作 认证 投资 出差"),
    single_words=words("收(?![藏费到]) 开会 例会 发放 投保 备份"),
    past="[^为除]了.|[^通超不]过[^期敏]|昨天|上周|去年",
)
