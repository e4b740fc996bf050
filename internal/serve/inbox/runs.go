package inbox

import "github.com/klaerfall/klaerfall/internal/serve/client"

func showRuns(v *visit, failed *failure) error {
	page, err := client.Get[client.Page[client.Run]](v.ctx(), v.api, link("/v1/runs", v.pick("cursor")))
	if err != nil {
		return err
	}
	budgets, _ := client.Get[client.Budgets](v.ctx(), v.api, "/v1/budgets") // the runs are worth showing without
	return v.show(frameOf(v.t("nav.runs"), "runs", failed), runsPage(v, page, budgets, failed))
}

func cancelRun(v *visit) error {
	if err := v.readForm(); err != nil {
		return err
	}
	id := v.typed("run")
	_, err := v.api.Cancel(v.ctx(), id, v.typed("reason"))
	if f, meant := v.explain(err); meant {
		f.Title = v.t("runs.not_cancelled")
		return showRuns(v, &f)
	} else if err != nil {
		return err
	}
	return v.redirect(v.r.URL.RequestURI(), notice{Key: "done.cancel", Name: id, Draft: "run/" + id})
}
