package cmd_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-pavlov/pavlov/conditioning"
	. "github.com/go-pavlov/pavlov/internal/expect"
)

func TestPlanJSON(t *testing.T) {
	file := filepath.Join(t.TempDir(), "design.txt")
	MustDo(os.WriteFile(file, []byte("\ufeff20 (tone)+ / 20 (light)–\r\n"), 0o600))
	out := Must(pavlov("plan", "--model", "Sutton, rescorla-wagner", "--file", file, "--json", "--rounds", "2", "--simulations", "10",
		"--prior", "alpha=0.1:0.3", "--prior", "sutton:sigma=0.05", "--set", "theta=0.1", "--power", "0.9"))
	type assessment struct {
		Design    string
		Models    []string
		Accuracy  float64
		Confusion [][]float64
	}
	var result struct {
		assessment
		Own    assessment
		Power  float64
		Priors map[string]map[string][]float64
	}
	MustDo(json.Unmarshal([]byte(out), &result))
	if found := Must(conditioning.ParseDesign(result.Design)); found.Groups()[0].Len() != 40 {
		t.Errorf("%v is not as long as the user's design", found)
	}
	Contains(t, result.Own.Design+strings.Join(result.Models, ","), "20 (tone)+ / 20 (light)-", "rescorla-wagner,sutton")
	Near(t, "accuracy and power", 1e-12, []float64{result.Accuracy, result.Power}, (result.Confusion[0][0]+result.Confusion[1][1])/2, 0.9)
	Near(t, "alpha", 1e-12, result.Priors["rescorla-wagner"]["alpha"], 0.11, 0.29)
	Near(t, "one model's sigma", 0, result.Priors["sutton"]["sigma"], 0.05, 0.05)
	Near(t, "the other's", 0, result.Priors["rescorla-wagner"]["sigma"], 0.2, 0.2)
	Near(t, "a known parameter", 0, result.Priors["sutton"]["theta"])
}

func TestPlanForAParameter(t *testing.T) {
	out := Must(pavlov("plan", "--model", "rescorla-wagner", "--parameter", "alpha", "--cues", "A", "--trials", "40", "--rounds", "2"))
	Contains(t, out, "estimate of alpha is off by", "in each of two groups")
}

func TestPlanRefusesWithNoOutput(t *testing.T) {
	const usual = "--model sutton,kalman --cues A,B --trials 60 "
	for args, cause := range map[string]string{
		"":                                    "give --model, --cues and --trials",
		"--model sutton --cues A --trials 60": "two or more theories",
		"--model sutton kalman":               "commas and no spaces",
		usual + "--model Sutton":              "sutton twice",
		usual + "--model pearce-hal":          `did you mean "pearce-hall"`,
		usual + "--model k1,idbd,td,hybrid,pearce":                          "the limit is 6",
		usual + "--parameter theta":                                         "takes one theory",
		usual + "--cues A":                                                  `"A" is listed twice`,
		usual + "--cues AB":                                                 "compound of A and B",
		usual + "--cues (C)":                                                "cannot name a cue",
		usual + "--cues C,D,E,F,G":                                          "the limit for a search is 6",
		"--model sutton,kalman --cues A,B --trials 1000000000":              "10 to 2000",
		"--model sutton,kalman --cues A,B --trials -5":                      "10 to 2000",
		"--model sutton,kalman --cues A,B --trials 2000 --simulations 5000": "the limit is 10000000",
		usual + "--simulations 99999999":                                    "10 to 5000",
		usual + "--stimuli AB":                                              "either the cues",
		usual + "--cues C,":                                                 "cannot name a cue",
		"--model sutton,kalman --trials 60 --cues 2":                        "with commas",
		"--model sutton,kalman --trials 60 --cues AB":                       "with commas",
		"--model sutton,kalman --trials 60 --stimuli A+,B-":                 "no count and no outcome",
		"--model sutton,kalman --trials 60 --stimuli 10A":                   "no count and no outcome",
		"--model td,kalman-td --trials 60 --stimuli A[0-5000]":              "the limit is 10000000",
		usual + "--rounds 0":                                                "1 to 200",
		usual + "--phases 0":                                                "at least 1",
		usual + "--phases 50":                                               "1 to 6",
		usual + "--sigma 0":                                                 "above 0",
		usual + "--sigma NaN":                                               "above 0",
		usual + "--power 80":                                                "such as 0.8",
		usual + "--design 10A":                                              "column 4",
		usual + "--design 5000A+":                                           "your design: the number of trials for a subject is 5000",
		usual + "--design A+":                                               "10 to 2000",
		usual + "--file nosuch":                                             "nosuch",
		usual + "--prior alpha=0.1-0.5":                                     "alpha=0.1:0.5",
		usual + "--prior alhpa=0:1":                                         `did you mean "alpha"`,
		usual + "--prior kalman:alpha=0:1":                                  `no parameter "alpha"`,
		usual + "--prior hybrid:alpha=0:1":                                  `"hybrid"`,
		usual + "--prior alpha=0:1 --prior alpha=0:0.5":                     "the same parameter",
		usual + "--prior sigma=0.1:0.3 --sigma 0.2":                         "the same parameter",
		usual + "--set theta=-1":                                            "at least 0",
		usual + "--set sigma=0.1":                                           "--sigma",
	} {
		out, err := pavlov(append([]string{"plan"}, strings.Fields(args)...)...)
		Refused(t, err, cause)
		if out != "" {
			t.Errorf("%s printed %q", args, out)
		}
	}
}
