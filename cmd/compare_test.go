package cmd_test

import (
	"encoding/csv"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/go-pavlov/pavlov/internal/expect"
)

// simulated returns each row of the CSV by its columns' names, without the empty ones.
func simulated(flags string, more ...string) (rows []map[string]string) {
	table := Must(csv.NewReader(strings.NewReader(Must(with([]string{"simulate"}, flags, more...)))).ReadAll())
	for _, cells := range table[1:] {
		row := map[string]string{}
		for i, cell := range cells {
			if cell != "" {
				row[table[0][i]] = cell
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// checkAsAlone compares each model's rows in a joint table with those that its own flags give.
func checkAsAlone(t *testing.T, together []map[string]string, alone map[string]string, design ...string) {
	var want []map[string]string
	for _, name := range slices.Sorted(maps.Keys(alone)) {
		for _, row := range simulated("--model "+name+" "+alone[name], design...) {
			row["model"] = name
			want = append(want, row)
		}
	}
	if !slices.EqualFunc(together, want, maps.Equal) {
		t.Errorf("the %d rows together are not the %d alone", len(together), len(want))
	}
}

func TestModelsSimulatedTogetherAreAsAlone(t *testing.T) {
	design := []string{"--subjects", "2", "3 A[0-2]+ 50% / 2 AB- | B?"}
	together := simulated("--model td --model kalman,sutton --set sutton:alpha=0.4 --set alpha=0.05 --set noise=2", design...)
	checkAsAlone(t, together, map[string]string{"td": "--set alpha=0.05", "kalman": "--set noise=2", "sutton": "--set alpha=0.4"}, design...)
}

func TestSeveralModelsRunAPALMSFile(t *testing.T) {
	file := filepath.Join(t.TempDir(), "x.rw")
	MustDo(os.WriteFile(file, []byte("@alpha=0.5;beta=0.25;lamda=1\nG|3A+\n"), 0o600))
	together := simulated("--model rescorla-wagner,kalman --set beta_on=0.1 --file", file)
	checkAsAlone(t, together, map[string]string{"rescorla-wagner": "--set beta_on=0.1", "kalman": ""}, "--file", file)
}

func TestAPlotNamesEachModel(t *testing.T) {
	file := filepath.Join(t.TempDir(), "both.svg")
	for _, flags := range []string{"", "--final", "--record weight"} {
		for _, design := range []string{"5 A+ | A?", "E: 5 A+ | A?\nC: 5 A- | A?"} {
			simulated("--model sutton --model kalman "+flags+" --plot", file, design)
			Contains(t, string(Must(os.ReadFile(file))), ">sutton", ">kalman")
		}
	}
	simulated("--model sutton,pearce,td,kalman,heidi --plot", file, "5 A[0-3]+")
	Contains(t, string(Must(os.ReadFile(file))), ">sutton", ">pearce", ">td", ">kalman", ">heidi")
}
