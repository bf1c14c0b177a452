package workbench

import (
	"cmp"

	"clutterlab/model/number"
	"clutterlab/model/scenario"
	"clutterlab/tui/desk"
)

// Read returns a result of the formula, a setting, or a row or result of the screen in front, by its name.
// It reports false for a name that it does not know, and for a result that is still being computed.
func (w *Workbench) Read(name string) (string, bool) {
	d := w.desk
	if !d.Analysis.Fresh() {
		return "", false
	}
	a, mu := d.Analysis.Value, d.Scenario.Threshold
	results := map[string]float64{
		"beta0": a.Beta[0], "beta1": a.Beta[1], "gamma0": a.Gamma[0], "gamma1": a.Gamma[1],
		"p_fc": a.Formula.PFC(mu), "p_cc": a.Formula.PCC(mu),
	}
	if measurer, ok := w.front().(desk.Measurer); ok {
		if v, known := measurer.Measures()[name]; known {
			return number.Exact(v), true
		}
	}
	if v, known := results[name]; known {
		return number.Exact(v), true
	}
	for _, setting := range scenario.Settings {
		if setting.Key == name {
			return setting.Text(d.Scenario), true
		}
	}
	for _, row := range w.Rows() {
		if row.Key == name {
			return cmp.Or(row.Text, row.Value), true
		}
	}
	return "", false
}
