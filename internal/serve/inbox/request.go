package inbox

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/klaerfall/klaerfall/internal/serve/client"
)

// A wish is an offer as its form shows it.
type wish struct {
	client.Offer
	// Values holds the prepared arguments that are text, and Lift says that the entry would be lifted.
	Values map[string]string
	Lift   bool
}

func wishOf(o client.Offer) wish {
	w := wish{Offer: o, Values: map[string]string{}}
	var arguments map[string]json.RawMessage
	_ = json.Unmarshal(o.Arguments, &arguments) // the API has written them
	for name, value := range arguments {
		var text string
		if json.Unmarshal(value, &text) == nil {
			w.Values[name] = text
		}
	}
	if w.Lift = string(arguments["lift"]) == "true"; w.Lift {
		w.Editable = slices.DeleteFunc(w.Editable, func(name string) bool { return name != "text" })
	}
	return w
}

func showOffers(v *visit, refused *failure) error {
	s, err := v.sheet()
	if err != nil {
		return err
	}
	offers, err := v.api.Offers(v.ctx(), s.ID)
	if err != nil {
		return err
	}
	wishes := make([]wish, len(offers))
	for i, o := range offers {
		wishes[i] = wishOf(o)
		for _, name := range o.Editable {
			if refused != nil && v.typed("tool") == o.Tool {
				wishes[i].Values[name] = v.typed("argument." + name)
			}
		}
	}
	return v.show(frameOf(v.t("action.request"), s.From.View, refused), offersPage(v, s, wishes, refused))
}

func requestAction(v *visit) error {
	if err := v.readForm(); err != nil {
		return err
	}
	changes := map[string]string{}
	for field := range v.r.PostForm {
		if name, ok := strings.CutPrefix(field, "argument."); ok {
			changes[name] = v.typed(field)
		}
	}
	arguments, _ := json.Marshal(changes) // they are strings
	id := v.r.PathValue("id")
	if _, err := v.api.Request(v.ctx(), id, client.OfferRequest{Tool: v.typed("tool"), Arguments: arguments}); err != nil {
		return v.again(err, showOffers)
	}
	return v.redirect(caseLink(id), notice{Key: "done.request"})
}
