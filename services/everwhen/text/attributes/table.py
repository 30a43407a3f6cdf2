"""The built-in attributes: an English name, the number of values at a time, and other names in the four languages.

A wrong "one" retires a true fact, while "unknown" only opens a conflict, so whatever is doubtful is "unknown". Other
names are true synonyms only, since they put two facts in one slot. An indented line goes on with the row above it.
"""

TABLE = """
# People
name: one: Name, nombre, 名称, 名字
full name: one: vollständiger Name, nombre completo, 姓名, 全名
first name: one: given name, forename, Vorname, nombre de pila
last name: one: surname, family name, Nachname, Familienname, apellidos, 姓, 姓氏
nickname: unknown: Spitzname, apodo, 昵称, 绰号
pronouns: one: Pronomen, pronombres, 人称代词
gender: one: Geschlecht, 性别
age: one: Alter, edad, 年龄
date of birth: one: birth date, birthdate, DOB, born on, Geburtsdatum, geboren am, fecha de nacimiento, 出生日期
birthday: one: Geburtstag, cumpleaños, 生日
place of birth: one: birthplace, birth place, Geburtsort, lugar de nacimiento, 出生地
hometown: one: home town, Heimatstadt, Heimatort, ciudad natal, 家乡, 老家
nationality: many: citizenship, nationalities, citizen of, Staatsangehörigkeit, Staatsbürgerschaft, Nationalität,
    nacionalidad, ciudadanía, 国籍
residence: one: lives in, resides in, place of residence, Wohnort, wohnt in, lebt in, residencia, lugar de residencia,
    vive en, reside en, 居住地, 住在, 现居地
address: one: street address, Adresse, Anschrift, dirección, 地址
home address: one: residential address, Wohnadresse, Wohnanschrift, Privatadresse, dirección particular, 住址, 家庭住址
billing address: one: invoice address, Rechnungsadresse, Rechnungsanschrift, dirección de facturación, 账单地址
shipping address: one: delivery address, Lieferadresse, Lieferanschrift, Versandadresse, dirección de envío,
    dirección de entrega, 收货地址, 送货地址
postal code: one: postcode, post code, zip code, zipcode, Postleitzahl, PLZ, código postal, 邮编, 邮政编码
city: one: Stadt, ciudad, 城市
country: one: país, 国家
location: one: located in, Standort, ubicación, 所在地
time zone: one: timezone, Zeitzone, zona horaria, huso horario, 时区
phone number: one: phone, telephone, telephone number, tel, Telefon, Telefonnummer, Rufnummer, teléfono,
    número de teléfono, 电话, 电话号码
mobile number: one: mobile phone number, cell phone number, cell number, Handynummer, Mobilnummer, número de móvil,
    número de celular, 手机号, 手机号码
email: one: e-mail, email address, e-mail address, E-Mail-Adresse, Mailadresse, Emailadresse, correo electrónico,
    dirección de correo electrónico, 邮箱, 电子邮箱, 电子邮件, 邮箱地址
marital status: one: Familienstand, estado civil, 婚姻状况
spouse: one: married to, Ehepartner, Ehepartnerin, verheiratet mit, cónyuge, casado con, casada con, 配偶
partner: unknown:
child: many: children, kid, kids, Kinder, hijo, hija, hijos, 孩子, 子女
parent: many: parents, Eltern, Elternteil, padres, 父母
sibling: many: siblings, Geschwister, hermanos, 兄弟姐妹
friend: many: friends, friends with, Freunde, befreundet mit, amigo, amiga, amigos, 朋友
pet: many: pets, Haustier, Haustiere, mascota, mascotas, 宠物
height: one: Körpergröße, estatura, 身高
weight: one: Gewicht, peso, 体重, 重量
blood type: one: blood group, Blutgruppe, grupo sanguíneo, 血型
allergy: many: allergies, allergic to, Allergie, Allergien, allergisch gegen, allergisch auf, alergia, alergias,
    alérgico a, alérgica a, 过敏, 过敏原
medication: many: medications, Medikament, Medikamente, medicamento, medicamentos, medicación, 用药
medical condition: many: medical conditions, health condition, Erkrankung, Erkrankungen, enfermedad, enfermedades, 疾病
diet: unknown: Ernährungsweise, dieta, 饮食习惯
dietary restriction: many: dietary restrictions, Ernährungseinschränkung, restricción alimentaria, 忌口, 饮食禁忌
language: unknown: Sprache, idioma, 语言
language spoken: many: languages spoken, spoken language, spoken languages, speaks, spricht, Sprachkenntnisse, habla,
    idiomas hablados, 会说, 会说的语言
native language: unknown: mother tongue, Muttersprache, lengua materna, 母语
hobby: many: hobbies, Hobbys, afición, aficiones, pasatiempo, 爱好, 兴趣爱好
interest: unknown:
interests: many: interested in, Interessen, interessiert sich für, interesado en, interesada en, 兴趣
likes: many: enjoys, mag, le gusta, le gustan, gustos, 喜欢
dislikes: many: does not like, mag nicht, Abneigungen, no le gusta, no le gustan, 不喜欢
preference: many: preferences, Vorliebe, Vorlieben, Präferenz, preferencia, preferencias, 偏好
favourite colour: one: favorite color, favourite color, favorite colour, Lieblingsfarbe, color favorito,
    color preferido, 最喜欢的颜色
favourite food: one: favorite food, Lieblingsessen, comida favorita, comida preferida, 最喜欢的食物
goal: many: goals, Ziele, objetivo, objetivos, 目标
owns: many: besitzt, posee, 拥有
vehicle: unknown: Fahrzeug, vehículo, 车辆
# Work
employer: one: works at, works for, employed by, employed at, Arbeitgeber, Arbeitgeberin, arbeitet bei, empleador,
    trabaja para, 雇主, 工作单位, 就职于
job title: one: Stellenbezeichnung, Jobtitel, puesto de trabajo, 职位
occupation: unknown: profession, works as, Beruf, arbeitet als, profesión, ocupación, trabaja como, 职业
role: unknown: Rolle, rol, 角色
department: one: Abteilung, departamento, 部门
team: unknown: 团队
manager: one:
reports to: one: line manager, boss, Vorgesetzter, Vorgesetzte, berichtet an, jefe directo, jefa directa, reporta a,
    直属上级, 上司
colleague: many: colleagues, coworker, co-worker, works with, Kollege, Kollegin, Kollegen, colega, colegas, 同事
salary: one: Gehalt, salario, sueldo, 工资, 薪水, 薪资
hourly rate: one: rate per hour, Stundensatz, tarifa por hora, tarifa horaria, 小时费率, 每小时费率
daily rate: one: day rate, Tagessatz, tarifa diaria, tarifa por día, 日费率
skill: many: skills, Fähigkeit, Fähigkeiten, habilidad, habilidades, 技能
degree: many: degrees, academic degree, Studienabschluss, titulación, 学位
certification: many: certifications, Zertifizierung, Zertifizierungen, certificación, certificaciones, 资格认证
member of: many: memberships, Mitglied bei, Mitglied von, miembro de, 所属组织
# Companies
legal name: one: registered name, Firmenwortlaut, razón social, denominación social, 法定名称, 注册名称
legal form: one: Rechtsform, forma jurídica, 法律形式
CEO: one: chief executive, chief executive officer, Vorstandsvorsitzender, Vorstandsvorsitzende, director ejecutivo,
    directora ejecutiva, consejero delegado, consejera delegada, 首席执行官
CFO: one: chief financial officer, Finanzvorstand, Finanzchef, Finanzchefin, director financiero, directora financiera,
    首席财务官
CTO: one: chief technology officer, Technikvorstand, director de tecnología, directora de tecnología, 首席技术官
managing director: unknown: Geschäftsführer, Geschäftsführerin, director gerente, directora gerente, 总经理
legal representative: unknown: gesetzlicher Vertreter, representante legal, 法定代表人
board member: many: board members, Vorstandsmitglied, miembro del consejo, 董事, 董事会成员
founder: many: founders, founded by, co-founder, cofounder, Gründer, Gründerin, fundador, fundadora, fundadores, 创始人
founding date: one: date founded, founded on, Gründungsdatum, fecha de fundación, 成立日期, 成立时间
headquarters: one: HQ, head office, headquartered in, Hauptsitz, Firmensitz, sede central, 总部
registered address: one: registered office, eingetragener Sitz, domicilio social, 注册地址
industry: unknown: Branche, industria, 行业
number of employees: one: employee count, headcount, Mitarbeiterzahl, Anzahl der Mitarbeiter, número de empleados,
    员工人数
employee: many: Mitarbeiter, Mitarbeiterin, empleado, empleada, 员工
revenue: unknown: Umsatz, cifra de negocios, 营收, 营业收入
website: one: web site, homepage, Webseite, sitio web, página web, 网站, 官网
parent company: one: Muttergesellschaft, empresa matriz, sociedad matriz, 母公司
subsidiary: many: subsidiaries, Tochtergesellschaft, filial, filiales, 子公司
shareholder: many: shareholders, Gesellschafter, Aktionär, Anteilseigner, accionista, accionistas, 股东
customer: many: customers, client, clients, Kunde, Kundin, Kunden, cliente, clientes, 客户
supplier: many: suppliers, Lieferant, Lieferanten, proveedor, proveedores, 供应商
competitor: many: competitors, Wettbewerber, Konkurrent, competidor, competidores, 竞争对手
contact: unknown: Kontakt, contacto, 联系方式
contact person: unknown: point of contact, Ansprechpartner, Ansprechpartnerin, Kontaktperson, persona de contacto,
    联系人
account manager: one: Kundenbetreuer, Kundenbetreuerin, gestor de cuenta, gestora de cuenta, 客户经理
opening hours: unknown: business hours, Öffnungszeiten, horario de apertura, 营业时间
VAT number: one: VAT ID, USt-IdNr., Umsatzsteuer-ID, UID-Nummer, número de IVA, 增值税号
tax number: one: tax ID, Steuernummer, NIF, número de identificación fiscal, 税号, 纳税人识别号
registration number: one: company number, Handelsregisternummer, Firmenbuchnummer, número de registro, 注册号
bank account: unknown: Bankkonto, Bankverbindung, cuenta bancaria, 银行账户
IBAN: unknown:
payment method: unknown: Zahlungsart, Zahlungsmethode, Zahlungsweise, forma de pago, método de pago, 付款方式, 支付方式
payment terms: one: Zahlungsbedingungen, condiciones de pago, 付款条件
# Customers under compliance review
risk level: one: risk, risk rating, risk class, Risiko, Risikostufe, Risikoklasse, Risikoeinstufung, riesgo,
    nivel de riesgo, 风险, 风险等级, 风险级别, 风险评级
risk score: one: Risikowert, Risikopunktzahl, puntuación de riesgo, 风险评分
risk factor: many: risk factors, Risikofaktor, Risikofaktoren, factor de riesgo, factores de riesgo, 风险因素
KYC status: one: estado KYC, estado de KYC, KYC状态
PEP status: one: politically exposed person, politisch exponierte Person, persona políticamente expuesta, 政治公众人物
sanctions status: one: sanction status, Sanktionsstatus, estado de sanciones, 制裁状态
beneficial owner: many: beneficial owners, ultimate beneficial owner, UBO, wirtschaftlich Berechtigter,
    wirtschaftlich Berechtigte, wirtschaftlicher Eigentümer, titular real, beneficiario final, 受益所有人, 最终受益人
source of funds: unknown: Mittelherkunft, Herkunft der Mittel, origen de los fondos, origen de fondos, 资金来源
tax residence: unknown: tax residency, steuerliche Ansässigkeit, residencia fiscal, 税务居住地
passport number: unknown: Passnummer, Reisepassnummer, número de pasaporte, 护照号码
credit limit: one: Kreditlimit, Kreditrahmen, límite de crédito, 信用额度
credit rating: one: Bonität, calificación crediticia, 信用评级
next review: one: next review date, nächste Überprüfung, próxima revisión, 下次审查日期
# Projects
status: one: estado, 状态
priority: one: Priorität, prioridad, 优先级
phase: one: fase, 阶段
deadline: one: due date, due by, Frist, Abgabetermin, Fälligkeitsdatum, fecha límite, 截止日期, 截止时间
start date: one: starts on, Startdatum, Starttermin, fecha de inicio, 开始日期
end date: one: ends on, Enddatum, Endtermin, fecha de fin, fecha de finalización, 结束日期
launch date: one: Launchtermin, Einführungstermin, fecha de lanzamiento, 上线日期
budget: one: Etat, presupuesto, 预算
owner: unknown: owned by, Eigentümer, Eigentümerin, propietario, propietaria, 所有者
project lead: one: project leader, Projektleiter, Projektleiterin, Projektleitung, jefe de proyecto, jefa de proyecto,
    项目负责人
assignee: unknown: Bearbeiter, Bearbeiterin, persona asignada, 经办人
member: many: members, Mitglied, Mitglieder, miembro, miembros, 成员
project: many: projects, Projekt, Projekte, proyecto, proyectos, 项目
milestone: many: milestones, Meilenstein, Meilensteine, hito, hitos, 里程碑
requirement: many: requirements, Anforderung, Anforderungen, requisito, requisitos, 需求
task: many: tasks, Aufgabe, Aufgaben, tarea, tareas, 任务
note: many: notes, Notiz, Notizen, notas, 备注
tag: many: tags, Schlagwort, Schlagwörter, etiqueta, etiquetas, 标签
# Products and software
price: one: priced at, Preis, precio, 价格, 售价
cost: one: costs, kostet, coste, costo, cuesta, 成本
rent: one: Miete, alquiler, 租金, 房租
discount: unknown: Rabatt, descuento, 折扣
currency: one: Währung, moneda, 货币, 币种
subscription plan: one: subscription tier, Abomodell, plan de suscripción, 订阅套餐
stock level: one: quantity in stock, Lagerbestand, existencias, 库存
colour: unknown: color, Farbe, 颜色
manufacturer: one: manufactured by, Hersteller, fabricante, 制造商
serial number: one: Seriennummer, número de serie, 序列号
feature: many: features, funcionalidad, funcionalidades, 功能
version: one: version number, Versionsnummer, número de versión, 版本, 版本号
licence: unknown: license, Lizenz, licencia, 许可证
operating system: unknown: OS, Betriebssystem, sistema operativo, 操作系统
programming language: unknown: Programmiersprache, lenguaje de programación, 编程语言
database: unknown: Datenbank, base de datos, 数据库
repository: unknown: repo, repositorio, 代码仓库
hosting provider: unknown: hosted by, Hoster, Hosting-Anbieter, proveedor de alojamiento, 托管商
IP address: unknown: IP-Adresse, dirección IP, IP地址
port: unknown: port number, Portnummer, puerto, 端口
dependency: many: dependencies, depends on, Abhängigkeit, Abhängigkeiten, hängt ab von, dependencia, dependencias,
    depende de, 依赖
maintainer: many: maintainers, maintained by, mantenedor, mantenedores, 维护者
uses: many: nutzt, verwendet, benutzt, utiliza, 使用
"""
