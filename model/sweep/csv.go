package sweep

import (
	"errors"
	"math"
	"os"
	"strconv"
	"strings"

	"clutterlab/model/files"
	"clutterlab/model/number"
)

// rateColumns are by Measure. Each follows the name of its source, so that the formula never passes for the truth.
var rateColumns = [Beta]string{PCC: "p_cc_at_fixed", AUC: "auc", Hits: "p_cc", Alarms: "p_fc"}

// Header returns the first line of the sweep's CSV.
func (p Plan) Header() string {
	var names []string
	for _, a := range p.Varied() {
		names = append(names, a.Setting.Key)
	}
	names = append(names, "beta0", "beta1", "gamma0", "gamma1", "fixed_p_fc")
	for _, rate := range rateColumns {
		names = append(names, "formula_"+rate)
	}
	counted := func(count, source string) {
		names = append(names, count)
		for _, rate := range rateColumns {
			names = append(names, source+rate, source+rate+"_low", source+rate+"_high")
		}
	}
	if p.Trials > 0 {
		counted("trials", "simulated_")
	}
	if p.observes() {
		counted("observed_chips", "observed_")
	}
	return strings.Join(names, ",") + "\n"
}

// Line returns a row as a line of the CSV. Numbers keep every digit, and one that is not known is an empty cell.
func (p Plan) Line(row Row) string {
	var cells []string
	add := func(values ...float64) {
		for _, v := range values {
			if math.IsNaN(v) {
				cells = append(cells, "")
			} else {
				cells = append(cells, number.Exact(v))
			}
		}
	}
	add(row.Point[:len(p.Varied())]...)
	add(row.Beta[0], row.Beta[1], row.Gamma[0], row.Gamma[1], p.PFC)
	add(row.Formula[:]...)
	for _, counted := range []*Counted{row.Simulated, row.Observed} {
		if counted != nil {
			cells = append(cells, strconv.Itoa(counted.Trials))
			for _, rate := range counted.Rates {
				add(rate.P, rate.Lo, rate.Hi)
			}
		}
	}
	return strings.Join(cells, ",") + "\n"
}

// File is a CSV that grows by whole rows. Whatever is at its path stays until there is a first row to replace it.
type File struct {
	Plan Plan
	Path string

	file *os.File
	size int64
}

// Add writes a row. It is in the file when Add returns, even if the process is then killed.
func (f *File) Add(row Row) (err error) {
	line := f.Plan.Line(row)
	if f.file == nil {
		start := f.Plan.Header() + line
		if err := files.Write(f.Path, []byte(start)); err != nil {
			return err
		}
		f.size = int64(len(start))
		f.file, err = os.OpenFile(f.Path, os.O_WRONLY, 0)
		return files.Named(f.Path, err)
	}
	if _, err := f.file.WriteAt([]byte(line), f.size); err != nil {
		_ = f.file.Truncate(f.size) // A full disk may have taken part of the row. The first error is the one to tell.
		return files.Named(f.Path, err)
	}
	f.size += int64(len(line))
	return nil
}

// Close ends the file. If a sweep is complete with no rows, as a shard can be, the file holds just the header.
func (f *File) Close(complete bool) error {
	switch {
	case f.file != nil:
		return files.Named(f.Path, errors.Join(f.file.Sync(), f.file.Close()))
	case complete:
		return files.Write(f.Path, []byte(f.Plan.Header()))
	}
	return nil
}
