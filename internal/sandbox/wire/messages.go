package wire

func (w *writer) partin(f File) {
	w.message("PARTIN:D:20B:UN:1.1", func() {
		w.heading(f.envelope(), "10")
		w.optional("RFF+Z13:%s", f.PID)
		w.segment("RFF+AGK:::1")
		w.parties(f.envelope())
		w.segment("UNS+D")
		w.optional("NAD+DDM+++%s:::::Z02", f.Company) // as a grid operator names itself
		if f.Email != "" {
			w.segment("NAD+Z10+++Marktkommunikation") // the contact for data exchange
			w.segment("CTA+IC+:Datenaustausch")
			w.segment("COM+%s:EM", f.Email)
			w.optional("COM+%s:TE", f.Phone)
		}
	})
}

func (w *writer) utilmd(f File) {
	version, code := "S2.2", "E03"
	switch {
	case IsGas(f.Receiver):
		version = "G1.2"
	case f.PID == "55071" || f.PID == "55072":
		code = "Z17" // Zuordnungsermächtigung
	}
	w.message("UTILMD:D:11A:UN:"+version, func() {
		w.heading(f.envelope(), code)
		w.parties(f.envelope())
		for i, t := range f.transactions() {
			w.segment("IDE+24+%s", t.number(i))
			if !t.Effective.IsZero() {
				w.date(map[bool]string{false: "158", true: "159"}[f.PID == "55063"], utc(t.Effective))
			}
			w.optional("LOC+172+%s", t.Object)
			w.optional("RFF+Z13:%s", f.PID)
		}
	})
}

func (w *writer) orders(f File) {
	for _, t := range f.transactions() {
		w.message("ORDERS:D:09B:UN:1.4c", func() {
			w.heading(f.envelope(), "BK")
			w.optional("RFF+Z13:%s", f.PID)
			w.parties(f.envelope())
			w.location(t)
			w.segment("UNS+S")
		})
	}
}

func (w *writer) mscons(f File) {
	for _, t := range f.transactions() {
		code := "BK"
		if t.Series != nil && !t.Series.Day.IsZero() {
			code = "Z39"
		}
		w.message("MSCONS:D:04B:UN:2.5", func() {
			w.heading(f.envelope(), code)
			w.optional("RFF+Z13:%s", f.PID)
			w.parties(f.envelope())
			w.segment("UNS+D")
			w.location(t)
			w.optional("DTM+492:%s:610", t.Month)
			if t.Series != nil {
				w.segment("DTM+293:%s?+00:304", t.Series.version())
			}
			w.segment("LIN+1")
			w.segment("PIA+5+%s:SRW", "1-1:1.29.0")
			if t.Series != nil {
				w.quantities(t)
			} else {
				w.segment("QTY+79:0")
			}
		})
	}
}

func (w *writer) location(t Transaction) {
	w.segment("NAD+DP")
	w.optional("LOC+172+%s", t.Object)
}
