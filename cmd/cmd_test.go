package cmd_test

import (
	"encoding/json"
	"math"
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
	Contains(t, out, "group,subject,phase,trial,variable,cue,value,stimulus\n",
		"E,1,1,1,prediction,,-1,AB\n", "E,2,1,2,weight,A,0.5,\n", "E,2,1,2,weight,B,0.25,\n", "E,2,1,2,weight,X,-0.5,\n")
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
		"A+":                                                "--model",
		"--model rw A+":                                     "rescorla-wagner",
		"--model sutton":                                    "either a design",
		"--model sutton 10 A+":                              "in quotes",
		"--model sutton 10A":                                "column 4",
		"--model sutton --file nosuch":                      "nosuch",
		"--model sutton --set alpha=0,3 A+":                 "alpha=0.3",
		"--model sutton --set alpha=NaN A+":                 "finite",
		"--model sutton --set beta=1 A+":                    "alpha, step, theta, weight",
		"--model sutton --set alpha.Z=1 A+":                 `no cue "Z"`,
		"--model sutton --set alpha=0.1 --set alpha=0.2 A+": "the same parameter",
		"--model sutton,kalman --set gamma=1 A+":            `no parameter "gamma"`,
		"--model sutton --set kalman:noise=1 A+":            `"kalman"`,
		"--model sutton,kalman --record covariance A+":      "sutton: ",
		"--model sutton --model sutton A+":                  "twice",
		"--model sutton --palms window A+":                  ".rw",
		"--model sutton --every 2 --final A+":               "every",
		"--model sutton --subjects 0 A+":                    "0 subjects",
		"--model rescorla-wagner --set alpha=0.9 2000ABC+":  "trial 1339",
		"--model kalman --subjects 999999 999999AB+":        "limit",
	} {
		out, err := pavlov(append([]string{"simulate"}, strings.Fields(args)...)...)
		if Refused(t, err, cause); out != "" {
			t.Errorf("%s printed %q", args, out)
		}
	}
}

func TestSimulateReadsPALMSFiles(t *testing.T) {
	file := filepath.Join(t.TempDir(), "x.rw")
	MustDo(os.WriteFile(file, []byte("@alpha=0.5;beta=0.25\nG|A++\n"), 0o600))
	Contains(t, Must(pavlov("simulate", "--file", file)), "G,1,1,2,weight,A,0.25,\n")
	Contains(t, Must(pavlov("simulate", "--file", file, "--set", "alpha=1")), "G,1,1,2,weight,A,0.5,\n")
	_, err := pavlov("simulate", "--file", file, "--model", "kalman")
	Refused(t, err, "++")
}

func TestFit(t *testing.T) {
	file := filepath.Join(t.TempDir(), "data.csv")
	MustDo(os.WriteFile(file, []byte("who,cue,us,y\na,A,1,0\na,A,1,.5\na,A,1,.75\na,A,1,.875\nb,A,1,NA\n"), 0o600))
	fit := strings.Fields("fit --model rescorla-wagner --subject who --cues cue --outcome us --response y --set sigma=1 --data " + file)
	var got struct {
		N          int
		NLL, AIC   float64
		Parameters map[string]float64
	}
	MustDo(json.Unmarshal([]byte(Must(pavlov(append(fit, "--json")...))), &got))
	nll := 2 * math.Log(2*math.Pi)
	Near(t, "fit", 1e-3, []float64{float64(got.N), got.NLL, got.AIC, got.Parameters["alpha"], got.Parameters["slope"]}, 4, nll, 2*nll+6, 0.5, 1)
	Contains(t, Must(pavlov(append(fit, "--per-subject")...)), "alpha 0.5", "every response is missing")
}

func TestSimulateDraws(t *testing.T) {
	file := filepath.Join(t.TempDir(), "result.svg")
	drawn := func(args ...string) string {
		Contains(t, Must(pavlov(append([]string{"simulate", "--plot", file}, args...)...)), "group,subject")
		return string(Must(os.ReadFile(file)))
	}
	Contains(t, drawn("--model", "kalman", "20 A+ / 20 AB-"), "AB-", "Prediction", "Weight V")
	Contains(t, drawn("--model", "pearce", "20 A+ / 20 AB-"), "Prediction")
	Contains(t, drawn("--model", "td", "20 A[2-6]+"), "Error δ", "Time in the trial")
	Contains(t, drawn("--model", "sutton", "--record", "salience", "20 A+"), "Salience α")
	Contains(t, drawn("--model", "sutton", "--final", "20 A+ | A?"), "Test stimulus")
	_, err := pavlov("simulate", "--model", "td", "--plot", "result.docx", "A+")
	Refused(t, err, ".png")
}

func TestAllHasTheTimedModelsOnlyForTimedData(t *testing.T) {
	for cue, leftOut := range map[string]bool{"A": true, "A[1-3]": false} {
		file := filepath.Join(t.TempDir(), "trials.csv")
		text := "ID,cue,US,rating\n"
		for i, rating := range []string{"0.1", "0.3", "0.6", "0.6", "0.9", "0.5", "0.4", "0.1"} {
			text += "1," + cue + "," + "11110000"[i:i+1] + "," + rating + "\n"
		}
		MustDo(os.WriteFile(file, []byte(text), 0o600))
		out := Must(pavlov("fit", "--model", "all", "--quick", "--data", file, "--subject", "ID", "--cues", "cue", "--cue-names", "letters",
			"--outcome", "US", "--response", "rating"))
		Contains(t, out, "td-presence")
		if strings.Contains(out, "the file has no times") != leftOut {
			t.Errorf("with %s:\n%s", cue, out)
		}
	}
}
