package inbox

import (
	"net/url"

	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/market/knowledge"
	"github.com/klaerfall/klaerfall/internal/serve/client"
)

const (
	knowledgePath = "/inbox/knowledge"
	calendarPath  = "/inbox/calendar"
)

func (s *server) knowledgeRoutes() {
	s.handle("GET "+knowledgePath, func(v *visit) error {
		pages, err := client.Get[client.Page[client.KnowledgePage]](v.ctx(), v.api, "/v1/knowledge?language="+v.lang)
		if err != nil {
			return err
		}
		return v.show(frame{Title: v.t("nav.knowledge"), Section: "knowledge"}, knowledgeIndex(v, pages.Items))
	})
	s.handle("GET "+knowledgePath+"/{slug}", func(v *visit) error {
		page, err := client.Get[client.KnowledgePage](v.ctx(), v.api, "/v1/knowledge/"+url.PathEscape(v.r.PathValue("slug"))+"?language="+v.lang)
		if err != nil {
			return err
		}
		return v.show(frame{Title: page.Title, Section: "knowledge"}, knowledgePage(v, page))
	})
	s.handle("GET "+calendarPath, func(v *visit) error {
		coming, err := client.Get[client.Deadlines](v.ctx(), v.api, "/v1/calendar?language="+v.lang)
		if err != nil {
			return err
		}
		return v.show(frame{Title: v.t("nav.calendar"), Section: "calendar"}, calendarPage(v, coming))
	})
}

func pageLink(slug string) string { return knowledgePath + "/" + url.PathEscape(slug) }

// codeLink is empty for a code that has no page.
func codeLink(code string) string {
	if p := knowledge.Open().OfCode(code); p != nil {
		return pageLink(p.Slug)
	}
	return ""
}

// byDay keeps the order of the deadlines.
func byDay(all []client.Deadline) (days [][]client.Deadline) {
	for i, d := range all {
		if i == 0 || d.LastDay() != all[i-1].LastDay() {
			days = append(days, nil)
		}
		days[len(days)-1] = append(days[len(days)-1], d)
	}
	return days
}

func hourOf(d client.Deadline) string {
	if d.WholeDay() {
		return "24:00"
	}
	return d.At.In(calendar.Berlin).Format("15:04")
}

func deadlineLink(d client.Deadline) string {
	if d.Case != "" {
		return caseLink(d.Case)
	}
	return pageLink(d.Page)
}
