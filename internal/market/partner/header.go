package partner

import "github.com/klaerfall/klaerfall/internal/market/sheet"

// mpid is the column that every list needs.
const mpid = "id"

var layout = sheet.Layout{Headers: headers, Key: mpid, KeyName: "MP-ID", Example: "MP-ID;Name;Marktrolle;E-Mail", MaxRows: MaxRows}

var headers = map[string][]string{
	mpid: {
		"mpid", "marktpartnerid", "marktpartneridentifikationsnummer", "marktpartnernummer", "marketpartnerid", "partnerid",
		"bdewcode", "bdewcodenummer", "bdewid", "dvgwcode", "dvgwcodenummer", "codenummer", "gln", "iln",
	},
	string(Name): {
		"name", "firma", "firmenname", "unternehmen", "unternehmensname", "marktpartner", "marktpartnername",
		"partner", "partnername", "company", "companyname",
	},
	string(Role): {"rolle", "marktrolle", "marktfunktion", "role", "marketrole"},
	string(Email): {
		"email", "mail", "emailadresse", "mailadresse", "kontaktemail", "emailmako", "makoemail",
		"emailaddress", "mailaddress", "contactemail",
	},
	string(Contact): {"ansprechpartner", "ansprechpartnerin", "ansprechperson", "kontakt", "kontaktperson", "contact", "contactname", "contactperson"},
	string(Phone):   {"telefon", "telefonnummer", "telefonnr", "tel", "telnr", "rufnummer", "phone", "phonenumber", "telephone"},
}
