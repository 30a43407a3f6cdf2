"""Chinese words and characters that help to find names."""

from everwhen.text.names.words import listed

SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林高罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘蒋蔡余杜叶程苏魏吕丁任沈姚"
    "卢姜崔钟谭陆汪范"
    "金石廖贾夏韦方白邹孟熊秦邱江尹薛段雷侯龙史陶黎贺顾毛郝龚邵钱严武戴莫孔汤乔"
)
GIVEN_NAME_CHARACTERS = (
    "伟芳娜敏静丽强磊军洋勇艳杰娟涛明超秀英霞平刚桂华玉萍红玲芬燕彬鹏辉宇浩凯健俊帆婷雪琳晶欣怡佳慧颖倩璐"
    "岚晓小志建国文海"
    "春梅兰峰波宁龙斌鑫瑞博轩涵梓子萱诗雨思嘉晨阳昊然睿泽琪瑶悦婉雅雯薇菲蕾丹莉亮飞东林松毅翔旭云楠洁琴凤"
    "珊航远舟川铭锋哲荣"
)
# Words that look like a surname and a given name.
NOT_NAMES = listed("""高峰 高超 高雅 高明 高远 高建 黄海 黄金 白云 白雪 江东 江波 金华 金秀 方志 方子 石子 叶子 孙子
    王子 王国 毛子 金子 林子 夏雨 雷雨 马子 周涛 周文 周平 张小 张文 段文 段小 程文 任子 韩国 韩文 史诗 黎明 严明 武林
    陆军 钱小 何小 高小 高飞 高文 周小 罗文""")
TITLES = listed("先生 女士 小姐 老师 经理 医生 教授 律师 总监 主任 师傅 总")
# What stands before a name, besides the start of a clause.
BEFORE_PERSON = "和跟给与是叫找向对问让请同由被把的了户事友理人板师哥姐弟妹子儿天"
# Characters that end the search for the start of a name such as 星河科技有限公司.
FUNCTION_CHARACTERS = (
    "的了在是和跟给与去到从我你他她它们这那个家有于为把被对向就也都还说找来住往离入进搬于及或让请做该本责些一谈"
)
FUNCTION_WORDS = listed("""客户 今天 昨天 明天 现在 已经 目前 下周 上周 加盟 联系 参观 拜访 收购 关于 毕业 合作 启动
    完成 参加""")
SUFFIXES = {
    "company": listed("股份有限公司 有限责任公司 有限公司 公司 集团 银行 大学 医院 学校 工作室 事务所 科技 物流 酒店"),
    "project": listed("项目"),
    "place": listed("省 市 县 区 镇 大道 大厦 机场 公园"),
}
# Common nouns that end like a place.
NOT_PLACES = ("城市", "超市", "上市", "股市", "夜市", "地区", "小区", "社区", "时区", "市区", "郊区", "节省", "误区")
CITIES = listed("""北京 上海 广州 深圳 成都 杭州 南京 武汉 西安 重庆 天津 苏州 长沙 郑州 青岛 厦门 大连 沈阳 昆明 合肥
    济南 福州 宁波 无锡 哈尔滨 香港 澳门 台北 东京 首尔 新加坡 伦敦 巴黎 柏林 纽约 悉尼 中国 美国 德国 日本 英国 法国
    西班牙 云南 四川 广东 浙江""")
COMPANIES = listed("华为 腾讯 阿里巴巴 百度 字节跳动 京东 美团 微软 谷歌 比亚迪 网易")
STOP_WORDS = listed("什么 哪里 哪儿 怎么 我们 你们 他们 这个 那个 多少 为什么 时候 是谁 现在 一个 我的 是什么")
