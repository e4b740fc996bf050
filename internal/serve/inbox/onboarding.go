package inbox

import (
	"net/url"

	"github.com/klaerfall/klaerfall/internal/serve/client"
)

const onboardingPath = "/inbox/onboarding"

func (s *server) onboardingRoutes() {
	s.handle("GET "+onboardingPath, func(v *visit) error {
		page, err := client.Get[client.Page[client.Onboarding]](v.ctx(), v.api, link("/v1/onboarding", v.pick("cursor")))
		if err != nil {
			return err
		}
		return v.show(frame{Title: v.t("nav.onboarding"), Section: "onboarding"}, onboardingPage(v, page))
	})
	s.handle("GET /inbox/replies/{id}", fresh(showReply))
	s.handle("POST /inbox/replies/{id}", sortReply)
}

func replyLink(id string) string { return "/inbox/replies/" + url.PathEscape(id) }

func showReply(v *visit, refused *failure) error {
	r, err := v.api.Reply(v.ctx(), v.r.PathValue("id"))
	if err != nil {
		return err
	}
	return v.show(frameOf(v.t("reply.title"), "onboarding", refused), replyPage(v, r, refused))
}

func sortReply(v *visit) error {
	if err := v.readForm(); err != nil {
		return err
	}
	id := v.r.PathValue("id")
	if _, err := v.api.Sort(v.ctx(), id, client.Ruling{Verdict: v.typed("verdict"), Partner: v.typed("partner")}); err != nil {
		return v.again(err, showReply)
	}
	return v.redirect(replyLink(id), notice{Key: "reply.done"})
}

var stageTones = map[string]string{"done": "good", "accepted": "good", "new": "warn", "sent": "accent"}

// judge says who has given a reply its verdict.
func (v *visit) judge(r client.Reply) string {
	if r.By == "pattern" && r.Confidence == 0 {
		return v.t("reply.by_nothing")
	}
	return v.t("reply.by_"+r.By, "Name", r.Person, "Value", v.decimal(100*r.Confidence))
}
