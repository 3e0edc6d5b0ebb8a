package palms_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-pavlov/pavlov/conditioning"
	. "github.com/go-pavlov/pavlov/conditioning/internal/simtest"
	"github.com/go-pavlov/pavlov/conditioning/palms"
	. "github.com/go-pavlov/pavlov/internal/expect"
)

func simulate(text string) (*conditioning.Result, error) {
	e, err := palms.Read(strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	m, err := e.Model("", nil)
	if err != nil {
		return nil, err
	}
	return conditioning.Simulate(e.Design, m, conditioning.Subjects(min(e.Subjects, 5)), conditioning.FinalOnly())
}

func TestByHand(t *testing.T) {
	for text, want := range map[string][]float64{
		"G|A+|A":              {0.1 * 0.95},
		"G|A++":               {0.2},
		"G|A+/beta=0.4|A+":    {0.2 + 0.1*0.8},
		"G|lamda=0.5/A+":      {0.05},
		"G|A+|lambda=0/A+":    {0.1 * 0.95},
		"G|2a+/2A":            {0.19 * 0.95 * 0.95},
		"G |  | A'+ / B^12+ ": {0.1, 0.1},
		"G/conf|BA+":          {0.1, 0.1, 0.05},
		"@configural_cues=True;alpha_(AB)=1;alpha_Z=1\nG|AB+": {0.1, 0.1, 0.2},
		"@configural_cues=False\nG|AB+":                       {0.1, 0.1},
		"@adaptive_type=Pearce Kaye Hall;salience_A=1\nG|A++": {0.2},
	} {
		Near(t, text, 1e-15, Finals(Must(simulate("\ufeff# note\r\n@alpha=0.5;betap=0.2;betan=0.1;\r\n"+text)), "weight"), want...)
	}
}

func TestSettingsApplyToTheGroupsBelow(t *testing.T) {
	r := Must(simulate("@alpha=1\nOne|A+\n@beta=0.5;num_trials=3\nTwo|rand/A+"))
	Near(t, "weights", 1e-15, append(Finals(r.Group("One"), "weight"), Must(r.Group("Two").Series("weight", "A")).Final()...), 0.3, 0.5, 0.5, 0.5)
}

func TestWhatWeLackIsRefusedByName(t *testing.T) {
	for text, cause := range map[string]string{
		"@model=MLAB Model\nG|A+":                `"MLAB Model" is not supported`,
		"@window=3\nG|A+":                        "line 1: window",
		"@alpha=high\nG|A+":                      "not a number",
		"G/loud|A+":                              `option "loud"`,
		"G|A+|AA+":                               "phase 2",
		"G|(AB)+":                                "not a list of cues",
		"G|A+\n@model=Mackintosh Extended\nH|A+": "line 3: a change of model",
		"10 A+":                                  "a group's name",
	} {
		_, err := simulate(text)
		Refused(t, err, cause)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("@model=Le Pelley's Hybrid\n@alpha_mack_A'=0;alpha_hall_A'=0\nG/cc|rand/2A'B^1++/beta=.5||lambda=2/C\nH|A-")
	f.Fuzz(func(t *testing.T, text string) {
		e, err := palms.Read(strings.NewReader(text))
		if err != nil || e.Design.Groups()[0].Len() > 1000 {
			return
		}
		if _, err := conditioning.ParseDesign(e.Design.String()); err != nil {
			t.Fatal(err)
		}
		_, _ = simulate(text) // it may refuse, but must not panic
	})
}

func ExampleRead() {
	fmt.Println(Must(palms.Read(strings.NewReader("Blocking|10A+|rand/10AB+/10C"))).Design)
	// Output: Blocking: 10 A+ | 10 AB+ / 10 C-
}
