#pragma once

#include <array>

// The equations as a careful person writes them by hand, for the cuFFT and FFTW baselines. For each:
//   Load:     the state's modes  ->  the inputs of the inverse transforms
//   Multiply: their values at a point  ->  the inputs of the forward transforms
//   Rate:     those transforms  ->  the nonlinear part of the time derivative
//   Linear:   one mode of a field  ->  the linear part
#ifdef __CUDACC__
#define BOTH __host__ __device__ inline
#else
#define BOTH inline
#endif

namespace nablacl::benchmark {

inline constexpr double kViscosity = 1e-4;

template <class R>
struct alignas(2 * sizeof(R)) Complex {
  R re, im;
};
template <class R>
BOTH Complex<R> operator+(Complex<R> a, Complex<R> b) {
  return {a.re + b.re, a.im + b.im};
}
template <class R>
BOTH Complex<R> operator-(Complex<R> a, Complex<R> b) {
  return {a.re - b.re, a.im - b.im};
}
template <class R>
BOTH Complex<R> operator*(R a, Complex<R> b) {
  return {a * b.re, a * b.im};
}
template <class R>
BOTH Complex<R> operator*(Complex<R> a, Complex<R> b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}
template <class R>
BOTH Complex<R> TimesI(Complex<R> a) {
  return {-a.im, a.re};
}

template <class R>
BOTH R Square(const R* k) {
  return k[0] * k[0] + k[1] * k[1] + k[2] * k[2];
}
template <class R>
BOTH R InverseSquare(const R* k) {
  return Square(k) > 0 ? 1 / Square(k) : 0;
}

template <class A, class B>
BOTH void CrossProduct(const A* a, const B* b, B* out) {
  out[0] = a[1] * b[2] - a[2] * b[1];
  out[1] = a[2] * b[0] - a[0] * b[2];
  out[2] = a[0] * b[1] - a[1] * b[0];
}

template <class R>
BOTH void WithCurl(const R* k, const Complex<R>* u, Complex<R>* out) {
  CrossProduct(k, u, out + 3);
  for (int c = 0; c < 3; ++c) {
    out[c] = u[c];
    out[c + 3] = TimesI(out[c + 3]);
  }
}

struct Viscous {
  template <class R>
  static BOTH Complex<R> Linear(const R* k, Complex<R> u) {
    return -R(kViscosity) * Square(k) * u;
  }
};

struct NavierStokes : Viscous {
  static constexpr int kFields = 3, kInverses = 6, kForwards = 3;
  static constexpr bool kIsComplex = false;
  template <class R>
  static BOTH void Load(const R* k, const Complex<R>* u, Complex<R>* out) {
    WithCurl(k, u, out);
  }
  template <class R>
  static BOTH void Multiply(const R* in, R* out) {
    CrossProduct(in, in + 3, out);
  }
  template <class R>
  static BOTH void Rate(const R* k, const Complex<R>* n, Complex<R>* rate) {
    const Complex<R> pressure = InverseSquare(k) * (k[0] * n[0] + k[1] * n[1] + k[2] * n[2]);
    for (int c = 0; c < 3; ++c) rate[c] = n[c] - k[c] * pressure;
  }
};

struct Mhd : Viscous {
  static constexpr int kFields = 6, kInverses = 12, kForwards = 6;
  static constexpr bool kIsComplex = false;
  template <class R>
  static BOTH void Load(const R* k, const Complex<R>* u, Complex<R>* out) {
    WithCurl(k, u, out);
    WithCurl(k, u + 3, out + 6);
  }
  template <class R>
  static BOTH void Multiply(const R* in, R* out) {
    R lorentz[3];
    CrossProduct(in, in + 3, out);
    CrossProduct(in + 9, in + 6, lorentz);
    CrossProduct(in, in + 6, out + 3);
    for (int c = 0; c < 3; ++c) out[c] += lorentz[c];
  }
  template <class R>
  static BOTH void Rate(const R* k, const Complex<R>* n, Complex<R>* rate) {
    NavierStokes::Rate(k, n, rate);
    CrossProduct(k, n + 3, rate + 3);
    for (int c = 3; c < 6; ++c) rate[c] = TimesI(rate[c]);
  }
};

struct Vorticity : Viscous {
  static constexpr int kFields = 1, kInverses = 4, kForwards = 1;
  static constexpr bool kIsComplex = false;
  template <class R>
  static BOTH void Load(const R* k, const Complex<R>* w, Complex<R>* out) {
    const Complex<R> turned = TimesI(w[0]), stream = InverseSquare(k) * turned;
    out[0] = k[1] * stream;
    out[1] = -k[0] * stream;
    out[2] = k[0] * turned;
    out[3] = k[1] * turned;
  }
  template <class R>
  static BOTH void Multiply(const R* in, R* out) {
    out[0] = -(in[0] * in[2] + in[1] * in[3]);
  }
  template <class R>
  static BOTH void Rate(const R* /*k*/, const Complex<R>* n, Complex<R>* rate) {
    rate[0] = n[0];
  }
};

/// One real field that passes through one power and back.
template <int kPower>
struct PowerOfField {
  static constexpr int kFields = 1, kInverses = 1, kForwards = 1;
  static constexpr bool kIsComplex = false;
  template <class R>
  static BOTH void Load(const R* /*k*/, const Complex<R>* u, Complex<R>* out) {
    out[0] = u[0];
  }
  template <class R>
  static BOTH void Multiply(const R* in, R* out) {
    out[0] = in[0] * in[0] * (kPower == 3 ? in[0] : 1);
  }
};

struct KuramotoSivashinsky : PowerOfField<2> {
  template <class R>
  static BOTH void Rate(const R* k, const Complex<R>* n, Complex<R>* rate) {
    rate[0] = -k[0] / 2 * TimesI(n[0]);
  }
  template <class R>
  static BOTH Complex<R> Linear(const R* k, Complex<R> u) {
    return (Square(k) - Square(k) * Square(k)) * u;
  }
};

struct CahnHilliard : PowerOfField<3> {
  template <class R>
  static BOTH void Rate(const R* k, const Complex<R>* n, Complex<R>* rate) {
    rate[0] = -Square(k) * n[0];
  }
  template <class R>
  static BOTH Complex<R> Linear(const R* k, Complex<R> u) {
    return Square(k) * (1 - Square(k)) * u;
  }
};

struct GrossPitaevskii {
  static constexpr int kFields = 1, kInverses = 1, kForwards = 1;
  static constexpr bool kIsComplex = true;
  template <class R>
  static BOTH void Load(const R* /*k*/, const Complex<R>* psi, Complex<R>* out) {
    out[0] = psi[0];
  }
  template <class R>
  static BOTH void Multiply(const Complex<R>* in, Complex<R>* out) {
    out[0] = (in[0].re * in[0].re + in[0].im * in[0].im) * in[0];
  }
  template <class R>
  static BOTH void Rate(const R* /*k*/, const Complex<R>* n, Complex<R>* rate) {
    rate[0] = {n[0].im, -n[0].re};
  }
  template <class R>
  static BOTH Complex<R> Linear(const R* k, Complex<R> u) {
    return TimesI(-Square(k) / 2 * u);
  }
};

}  // namespace nablacl::benchmark
