package cmd_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-pavlov/pavlov/cmd"
	. "github.com/go-pavlov/pavlov/internal/expect"
)

func pavlov(args ...string) (string, error) {
	var out strings.Builder
	c := cmd.New(os.DirFS("testdata/none"))
	c.SetArgs(args)
	c.SetOut(&out)
	err := c.Execute()
	return out.String(), err
}

func TestModels(t *testing.T) {
	Contains(t, Must(pavlov("models")), "sutton-exact:", "alpha*        default 0.2    range 0 to 1", "retention     default 1 ", "weight*")
}

func TestSimulate(t *testing.T) {
	out := Must(pavlov("simulate", "--model", "rescorla-wagner", "--set", "alpha.B=0.25", "--set", "alpha=0.5",
		"--set", "beta_on=0.5", "--set", "weight.X=−1", "--context", "X", "--subjects", "2", "E: AB+"))
	Contains(t, out, "group,subject,phase,trial,variable,cue,value\n",
		"E,1,1,1,prediction,,-1\n", "E,2,1,2,weight,A,0.5\n", "E,2,1,2,weight,B,0.25\n", "E,2,1,2,weight,X,-0.5\n")
}

func TestSimulateReadsFilesAndSeeds(t *testing.T) {
	file := filepath.Join(t.TempDir(), "design.txt")
	MustDo(os.WriteFile(file, []byte("\ufeff# from Notepad\r\n20 A+ / 20 A–\r\n"), 0o600))
	want := Must(pavlov("simulate", "--model", "sutton", "--seed", "7", "20 A+ / 20 A-"))
	if Must(pavlov("simulate", "--model", "sutton", "--seed", "7", "--file", file)) != want {
		t.Error("the file gives another result")
	}
	if Must(pavlov("simulate", "--model", "sutton", "--file", file)) == want {
		t.Error("the seed is ignored")
	}
}

func TestSimulateFailsWithNoOutput(t *testing.T) {
	for args, cause := range map[string]string{
		"A+":                                               "--model",
		"--model rw A+":                                    "rescorla-wagner",
		"--model sutton":                                   "either a design",
		"--model sutton 10 A+":                             "in quotes",
		"--model sutton 10A":                               "column 4",
		"--model sutton --file nosuch":                     "nosuch",
		"--model sutton --set alpha=0,3 A+":                "alpha=0.3",
		"--model sutton --set alpha=NaN A+":                "finite",
		"--model sutton --set beta=1 A+":                   "alpha, theta, weight",
		"--model sutton --set alpha.Z=1 A+":                `no cue "Z"`,
		"--model sutton --subjects 0 A+":                   "0 subjects",
		"--model rescorla-wagner --set alpha=0.9 2000ABC+": "trial 1339",
		"--model kalman --subjects 999999 999999AB+":       "limit",
	} {
		out, err := pavlov(append([]string{"simulate"}, strings.Fields(args)...)...)
		if Refused(t, err, cause); out != "" {
			t.Errorf("%s printed %q", args, out)
		}
	}
}
