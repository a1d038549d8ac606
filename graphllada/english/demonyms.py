"""The adjective for each country. One that two countries share, such as Congolese, is left out."""

_COUNTRIES = """
Afghanistan Afghan; Albania Albanian; Algeria Algerian; Andorra Andorran; Angola Angolan; Argentina Argentine;
Armenia Armenian; Australia Australian; Austria Austrian; Azerbaijan Azerbaijani; Bahamas Bahamian; Bahrain Bahraini;
Bangladesh Bangladeshi; Barbados Barbadian; Belarus Belarusian; Belgium Belgian; Belize Belizean; Benin Beninese;
Bhutan Bhutanese; Bolivia Bolivian; Bosnia_and_Herzegovina Bosnian; Brazil Brazilian; Brunei Bruneian;
Bulgaria Bulgarian; Burkina_Faso Burkinabe; Burundi Burundian; Cambodia Cambodian; Cameroon Cameroonian;
Canada Canadian; Cape_Verde Cape_Verdean; Chad Chadian; Chile Chilean; China Chinese; Colombia Colombian;
Costa_Rica Costa_Rican; Croatia Croatian; Cuba Cuban; Cyprus Cypriot; Czech_Republic Czech; Czechia Czech;
Denmark Danish; Djibouti Djiboutian; Ecuador Ecuadorian; Egypt Egyptian; El_Salvador Salvadoran; England English;
Eritrea Eritrean; Estonia Estonian; Ethiopia Ethiopian; Fiji Fijian; Finland Finnish; France French; Gabon Gabonese;
Gambia Gambian; Germany German; Ghana Ghanaian; Greece Greek; Grenada Grenadian; Guatemala Guatemalan; Guinea Guinean;
Guyana Guyanese; Haiti Haitian; Honduras Honduran; Hungary Hungarian; Iceland Icelandic; India Indian;
Indonesia Indonesian; Iran Iranian; Iraq Iraqi; Ireland Irish; Republic_of_Ireland Irish; Israel Israeli;
Italy Italian; Ivory_Coast Ivorian; Jamaica Jamaican; Japan Japanese; Jordan Jordanian; Kazakhstan Kazakh;
Kenya Kenyan; Kosovo Kosovar; Kuwait Kuwaiti; Kyrgyzstan Kyrgyz; Laos Laotian; Latvia Latvian; Lebanon Lebanese;
Liberia Liberian; Libya Libyan; Lithuania Lithuanian; Luxembourg Luxembourgish; Madagascar Malagasy; Malawi Malawian;
Malaysia Malaysian; Maldives Maldivian; Mali Malian; Malta Maltese; Mauritania Mauritanian; Mauritius Mauritian;
Mexico Mexican; Moldova Moldovan; Monaco Monegasque; Mongolia Mongolian; Montenegro Montenegrin; Morocco Moroccan;
Mozambique Mozambican; Myanmar Burmese; Namibia Namibian; Nepal Nepalese; Netherlands Dutch; Nicaragua Nicaraguan;
Niger Nigerien; Nigeria Nigerian; North_Korea North_Korean; North_Macedonia Macedonian; Norway Norwegian; Oman Omani;
Pakistan Pakistani; Palestine Palestinian; Panama Panamanian; Paraguay Paraguayan; Peru Peruvian;
Philippines Filipino; Poland Polish; Portugal Portuguese; Qatar Qatari; Romania Romanian; Russia Russian;
Rwanda Rwandan; Samoa Samoan; Saudi_Arabia Saudi; Scotland Scottish; Senegal Senegalese; Serbia Serbian;
Sierra_Leone Sierra_Leonean; Singapore Singaporean; Slovakia Slovak; Slovenia Slovenian; Somalia Somali;
South_Africa South_African; South_Korea South_Korean; South_Sudan South_Sudanese; Soviet_Union Soviet; Spain Spanish;
Sri_Lanka Sri_Lankan; Sudan Sudanese; Suriname Surinamese; Sweden Swedish; Switzerland Swiss; Syria Syrian;
Taiwan Taiwanese; Tajikistan Tajik; Tanzania Tanzanian; Thailand Thai; Togo Togolese; Tonga Tongan; Tunisia Tunisian;
Turkey Turkish; Turkmenistan Turkmen; Uganda Ugandan; Ukraine Ukrainian; United_Arab_Emirates Emirati;
United_Kingdom British; United_States American; United_States_of_America American; Uruguay Uruguayan;
Uzbekistan Uzbek; Venezuela Venezuelan; Vietnam Vietnamese; Wales Welsh; Yemen Yemeni; Yugoslavia Yugoslav;
Zambia Zambian; Zimbabwe Zimbabwean
"""
_PAIRS = [[word.replace("_", " ") for word in entry.split()] for entry in _COUNTRIES.split(";")]
DEMONYMS = {name: demonym for country, demonym in _PAIRS for name in (country, f"{demonym}s")}
"""By a country's name, or its people's, as in "Americans"."""
