package course_test

import "github.com/go-pavlov/pavlov/notebooks/assignments/course"

func ExampleCheck() {
	learn := func(v, x, alpha []float64, lambda float64) { v[0] += alpha[0] * x[0] * (lambda - v[0]) }
	course.Check(course.RescorlaWagner{Learn: learn, Alpha: 0.2}, "5 A+ | 5 A-")
	// Output: ✓ your rule matches on 5 A+ | 5 A-
}
