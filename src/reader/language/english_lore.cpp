#include "reader/language/english.h"

namespace coa::reader {
namespace {

constexpr std::string_view kEnglishNouns =
    "access|account|action|active|activity|actor|actual|address|admin|admission|age|agency|agent|agreement|aircraft|"
    "airline|airport|"
    "album|amount|annual|answer|application|appointment|area|arrival|article|artist|asset|assignment|attendance|author|"
    "average|award|"
    "back|balance|bank|base|batch|begin|bill|billing|birth|block|board|body|bonus|book|booking|box|branch|brand|budget|"
    "building|"
    "business|buyer|call|campaign|capacity|capital|car|card|carrier|cart|case|cash|category|cell|center|change|channel|"
    "charge|check|"
    "child|city|claim|class|client|close|club|coach|code|college|color|comment|commission|company|conference|contact|"
    "content|continent|"
    "contract|cost|count|country|county|course|cover|credit|currency|current|customer|daily|data|date|day|deal|debit|"
    "degree|delivery|"
    "department|departure|deposit|description|destination|detail|device|director|discount|distance|district|division|"
    "doctor|document|"
    "domain|driver|due|duration|email|employee|end|engine|entry|error|event|exchange|expense|family|fax|feature|fee|"
    "field|file|film|"
    "final|first|flag|flight|floor|food|form|format|founder|freight|full|fund|game|gender|genre|goal|government|grade|"
    "gross|group|guest|"
    "head|header|height|high|hire|history|holder|home|hospital|host|hotel|hour|house|image|income|index|industry|info|"
    "inventory|invoice|"
    "issue|item|job|join|journal|key|kind|label|language|last|latitude|lead|league|length|level|license|life|limit|"
    "line|link|list|loan|"
    "local|location|log|login|longitude|loss|low|mail|main|major|make|maker|manager|margin|market|match|media|member|"
    "message|method|"
    "middle|minute|mobile|mode|model|money|month|movie|name|nation|national|net|network|news|note|number|offer|office|"
    "open|operator|"
    "option|order|organization|origin|owner|package|page|paid|paper|parent|part|partner|party|pass|password|patient|"
    "pay|payment|"
    "percent|period|person|phone|photo|place|plan|plant|player|point|policy|population|port|position|post|postal|power|"
    "premium|price|"
    "primary|priority|process|product|profile|profit|program|project|property|provider|publisher|purchase|quality|"
    "quantity|quarter|"
    "question|race|rank|rate|rating|reason|receipt|record|reference|region|release|rental|report|request|reserve|"
    "resource|result|"
    "return|revenue|review|role|room|round|route|rule|salary|sale|schedule|school|score|season|seat|second|section|"
    "sector|segment|"
    "seller|series|service|session|settlement|sex|share|ship|shipment|shipping|shop|short|site|size|skill|song|source|"
    "speed|staff|stage|"
    "standard|star|start|state|station|status|step|stock|stop|store|street|student|style|subject|summary|supplier|"
    "support|surface|"
    "symbol|system|table|tag|target|task|tax|teacher|team|term|territory|test|text|ticket|time|title|topic|total|town|"
    "track|trade|"
    "train|transaction|transfer|trip|type|unit|update|user|value|vehicle|vendor|venue|version|video|view|visit|volume|"
    "vote|warehouse|"
    "web|website|week|weight|width|winner|word|work|worker|year|zip|zone";

constexpr std::string_view kEnglishAbbreviations =
    "abbr=abbreviation|abbrev=abbreviation|acct=account|addr=address|amt=amount|apt=apartment|avg=average|bal=balance|"
    "bday=birth date|"
    "birthday=birth "
    "date|cat=category|ccy=currency|cd=code|cnt=count|cust=customer|dept=department|descr=description|desc=description|"
    "dest=destination|dob=birth date|dt=date|emp=employee|fname=first name|lname=last name|mname=middle "
    "name|surname=last name|"
    "forename=first "
    "name|identifier=id|inv=invoice|lang=language|lat=latitude|loc=location|lon=longitude|mgr=manager|msg=message|"
    "nbr=number|nm=name|no=number|num=number|org=organization|pct=percent|pmt=payment|prod=product|qty=quantity|rep="
    "representative|"
    "src=source|tel=phone|ts=timestamp|tx=transaction|txn=transaction|yr=year|colour=color|organisation=organization|"
    "centre=center|"
    "programme=program|licence=license|max=maximum|min=minimum";

constexpr std::string_view kEnglishPlaces =
    "usa,us,united states,united states of america,u.s.,u.s.a.,america=american|uk,united kingdom,great "
    "britain,britain,gb=british|"
    "england=english|scotland=scottish|ireland=irish|france=french|germany=german|italy=italian|spain=spanish|portugal="
    "portuguese|"
    "netherlands,holland,the "
    "netherlands=dutch|belgium=belgian|switzerland=swiss|austria=austrian|sweden=swedish|norway=norwegian|"
    "denmark=danish|finland=finnish|poland=polish|czech "
    "republic,czechia=czech|hungary=hungarian|greece=greek|turkey=turkish|"
    "russia,russian "
    "federation=russian|ukraine=ukrainian|romania=romanian|canada=canadian|mexico=mexican|brazil=brazilian|"
    "argentina=argentine,argentinian|chile=chilean|colombia=colombian|peru=peruvian|venezuela=venezuelan|china=chinese|"
    "japan=japanese|"
    "korea,south korea,republic of korea=korean|india=indian|indonesia=indonesian|thailand=thai|vietnam=vietnamese|"
    "philippines=filipino|singapore=singaporean|australia=australian|egypt=egyptian|nigeria=nigerian|kenya=kenyan|"
    "israel=israeli|"
    "iran=iranian|europe=european|asia=asian|africa=african|north america=north american|south america=south american";

}  // namespace

Lore englishLore() {
  return {
      .nouns = kEnglishNouns,
      .abbreviations = kEnglishAbbreviations,
      .synonyms =
          {
              "country|nation",
              "nationality|citizenship|country of origin>country|nationality|citizenship",
              "country>nationality|citizenship",
              "sex|gender",
              "customer|client",
              "employee|staff|worker|staff member",
              "supplier|vendor",
              "maker|manufacturer",
              "film|movie",
              "song|track",
              "car|vehicle|automobile",
              "company|firm|business",
              "type|kind|sort",
              "type|kind>category",
              "category>type",
              "phone|telephone",
              "cell|mobile|cellphone",
              "email|mail",
              "zip|postal|post",
              "zipcode|postcode>postal code|zip code",
              "name>title",
              "title>name",
              "family name>last name",
              "given name>first name",
              "price|cost",
              "salary|wage|pay",
              "amount|value>total|amount",
              "quantity|unit>quantity",
              "duration|length|runtime|running time",
              "duration|length>millisecond|minute|second",
              "date|time",
              "description|summary",
              "paper|article|publication",
              "teacher|instructor",
              "student|pupil",
              "doctor|physician",
              "shop|store",
              "city|town",
              "location|place",
              "manager|boss|supervisor>manager|supervisor|report",
              "homepage|website|web site|url",
              "cuisine>food type|food",
              "shipper|carrier",
              "job title|job|position|occupation>title|position|occupation|job",
              "job title>title",
              "rating|score",
              "earning|income",
              "people|person>person|people",
              "language|tongue",
              "author|writer",
              "singer|vocalist",
              "stock>inventory",
              "shipping>ship",
              "shipping cost|shipping fee>freight",
              "item>product",
              "size>byte",
              "born>birth",
              "purchase>order|invoice|sale",
              "made|built|manufactured>produced|production",
          },
      .forms = {"birth|born",
                "prescribe|prescription",
                "admit|admission",
                "resolve|resolution",
                "submit|submission",
                "terminate|termination",
                "graduate|graduation",
                "inspect|inspection",
                "attend|attendance",
                "sale|sell|sold|selling",
                "buy|bought",
                "pay|paid|payment",
                "ship|shipment|shipping",
                "deliver|delivery",
                "write|wrote|written",
                "make|made",
                "build|built",
                "weight|weigh",
                "rent|rental",
                "teach|taught",
                "win|won",
                "lose|lost",
                "speak|spoke|spoken",
                "hold|held",
                "give|gave|given",
                "take|took|taken",
                "run|ran",
                "sing|sang|sung",
                "lead|led",
                "send|sent",
                "fly|flew|flown",
                "drive|drove|driven",
                "come|came",
                "go|went|gone|goes",
                "death|died|die",
                "enroll|enrol|enrollment|enrolment",
                "found|founded|foundation",
                "create|creation",
                "cite|citation",
                "publish|publication",
                "begin|began|begun",
                "choose|chose|chosen",
                "arrive|arrival",
                "depart|departure",
                "expire|expiry|expiration",
                "register|registration",
                "subscribe|subscription",
                "apply|application",
                "approve|approval",
                "cancel|cancellation",
                "produce|production",
                "bill|billing",
                "get|got|gotten"},
      .events =
          "buy=purchase,order,invoice,sale,transaction|purchase=order,invoice,sale,transaction|sell=order,invoice,"
          "transaction|"
          "order=purchase,invoice,sale|deliver=shipment|receive=shipment,delivery|borrow=loan,rental|hire=rental|book="
          "reservation|"
          "reserve=booking|trade=transaction|send=shipment",
      .aliases = {{"female|woman|girl|lady", "f|female|w|woman", "sex gender"},
                  {"male|man|boy", "m|male|man", "sex gender"},
                  {"yes|true", "y|t|yes|true"},
                  {"successful|succeeded", "success"},
                  {"cancelled|canceled", "cancelled|canceled"},
                  {"failed|unsuccessful", "fail|failure"},
                  {"completed|finished", "complete|done|completed"}},
      .places = kEnglishPlaces,
      .connectives = "of|in|on|at|to|for|by|per|the|and|from|with",
      .tableEndings = "data|list|info|information|detail|master|table|tbl|record|name|dim|fact|fct|ref|header",
      .columnEndings =
          "id|code|name|number|date|time|timestamp|amount|count|value|key|type|text|str|description|year|address",
      .generic = "name|id|code|number|title|description|type|date|full|first|last|detail",
      .identifiers = "id|key|code|uuid|guid",
      .names = "name|title|fullname|label|displayname|username|companyname",
      .nameParts = "first name|given name|last name|family name",
      .counts = "number|count",
      .additive =
          "amount|total|quantity|sale|revenue|cost|profit|unit|count|number|volume|spend|freight|fee|tax|bonus|"
          "commission|"
          "share|payment|budget|earning|income|expense|point|goal|vote|view",
      .years = "year",
      .times = "date|time|timestamp|datetime|day",
      .ownTimes = "created|create|creation|placed|issued|opened|open|start|recorded|posted|filed|join|joined",
      .sideTimes = "update|updated|modified|changed|deleted|synced|loaded|edited",
      .people =
          "person|people|customer|client|employee|staff|worker|user|member|student|teacher|author|artist|actor|player|"
          "patient|doctor|"
          "driver|owner|manager|visitor|guest|singer|agent|passenger|contact|seller|buyer|candidate|instructor|pilot|"
          "coach|director",
      .flags = "is|has|flag|yn",
      .states =
          "active|inactive|enabled|disabled|deleted|discontinued|archived|cancelled|canceled|verified|approved|"
          "completed|locked|retired",
      .truths = "t=f|true=false|y=n|yes=no|1=0",
      .units =
          "millisecond=time:0.001|second=time:1|minute=time:60|hour=time:3600|day=time:86400|byte=data:1|megabyte=data:"
          "1000000|"
          "gram=mass:0.001|kg,kilogram=mass:1|pound,lb=mass:0.45359237|cm=length:0.01|meter,metre=length:1|km,"
          "kilometer=length:1000|"
          "usd,eur,gbp,krw,jpy=money:1|percent=share:1|mile=length:1609.344",
  };
}

}  // namespace coa::reader
