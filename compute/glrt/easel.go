package glrt

import (
	"math"
	"sync"

	"clutterlab/compute/fourier"
	"clutterlab/compute/grid"
	"clutterlab/compute/kernel"
)

// easel is the working space for turning and transforming images of one size.
type easel struct {
	image             grid.Grid
	varied            sprite
	spectrum, quarter fourier.Half
	degrees           float64
	taps              []kernel.Tap // where in a sprite each pixel comes from, at so many degrees
}

var easels sync.Pool

// borrowEasel returns an easel, to be put back in easels.
func borrowEasel(h, w int) *easel {
	if e, _ := easels.Get().(*easel); e != nil && e.image.H == h && e.image.W == w {
		return e
	}
	image := grid.New(h, w)
	return &easel{image: image, varied: newSprite(image, 0), spectrum: fourier.NewHalf(h, w), quarter: fourier.NewHalf(h, w)}
}

// turn returns e.image, set to s turned by so many degrees.
func (e *easel) turn(s sprite, degrees float64) grid.Grid {
	if degrees == 0 {
		for y := range e.image.H {
			copy(e.image.Row(y), s.Row(y + margin)[margin:])
		}
		return e.image
	}
	if degrees != e.degrees {
		e.aim(degrees)
	}
	kernel.Interpolate(e.image.Data, e.taps, s.Data, s.W, s.fill)
	return e.image
}

// aim sets the taps for so many degrees.
func (e *easel) aim(degrees float64) {
	h, w := e.image.H, e.image.W
	if e.degrees = degrees; e.taps == nil {
		e.taps = make([]kernel.Tap, h*w)
	}
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	if math.Mod(degrees, 90) == 0 {
		sin, cos = math.Round(sin), math.Round(cos)
	}
	midY, midX := float64(h-1)/2, float64(w-1)/2
	for y := range h {
		for x := range w {
			dy, dx := float64(y)-midY, float64(x)-midX
			fromY, fromX := midY+dy*cos+dx*sin, midX+dx*cos-dy*sin
			top, left := math.Floor(fromY), math.Floor(fromX)
			p := &e.taps[y*w+x]
			if p.Corner = -1; top >= -2 && left >= -2 && top <= float64(h) && left <= float64(w) {
				p.Corner = (int(top)+margin-1)*(w+2*margin) + int(left) + margin - 1
				catmullRom(&p.Down, fromY-top)
				catmullRom(&p.Across, fromX-left)
			}
		}
	}
}

// catmullRom sets the weights of four samples for a point t of the way from the second to the third.
func catmullRom(weights *[4]float64, t float64) {
	u := 1 - t
	weights[0], weights[1], weights[2], weights[3] = -t*u*u/2, u*(1+t-1.5*t*t), t*(1+u-1.5*u*u), -u*t*t/2
}
