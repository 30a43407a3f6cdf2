"""Well-known places, since "在…工作" takes both a place and an employer."""

from everwhen.understanding.rules.statements.language import words

PLACES = words("""
    北京 上海 天津 重庆 深圳 成都 南京 武汉 西安 香港 澳门 台北 长沙 青岛 厦门 合肥 济南 沈阳 大连 长春 哈尔滨
    石家庄 太原 南昌 南宁 昆明 贵阳 拉萨 西宁 银川 海口 三亚 宁波 无锡 东莞 佛山 珠海 烟台 洛阳 桂林 绍兴 嘉兴 南通
    唐山 保定 绵阳 乌鲁木齐 呼和浩特 浦东 海淀 朝阳 广东 广西 浙江 江苏 江西 山东 山西 河南 河北 湖南 湖北 四川 云南
    福建 安徽 陕西 海南 新疆 台湾 东京 首尔 伦敦 巴黎 柏林 纽约 悉尼 日本 新加坡 加拿大 国外 国内 外地 .[州国]
    .{1,4}(?<![超城])[市省县区镇]
""")
