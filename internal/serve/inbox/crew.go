package inbox

import (
	"cmp"

	"github.com/klaerfall/klaerfall/internal/serve/client"
)

const crewPath = "/inbox/crew"

func showCrew(v *visit, refused *failure) error {
	crew, err := v.api.Crew(v.ctx())
	if err != nil {
		return err
	}
	display, err := v.api.Display(v.ctx())
	if err != nil {
		return err
	}
	return v.show(frameOf(v.t("crew.title"), "improvements", refused), crewPage(v, &crew, display.Items, refused))
}

func undoSetting(v *visit) error {
	if err := v.readForm(); err != nil {
		return err
	}
	if _, err := v.api.Undo(v.ctx(), v.typed("undo")); err != nil {
		return v.again(err, showCrew)
	}
	return v.redirect(crewPath, notice{Key: "crew.was_undone"})
}

// displayed returns a display setting. One that cannot be read is not worth an error page.
func (v *visit) displayed(name string) client.Setting {
	if v.display == nil {
		page, _ := v.api.Display(v.ctx())
		v.display = append([]client.Setting{}, page.Items...)
	}
	for _, s := range v.display {
		if s.Name == name {
			return s
		}
	}
	return client.Setting{}
}

func (v *visit) startView() string { return cmp.Or(v.displayed("start_view").Value, toApprove) }
