// SW4's routines, as its own code declares them.
#pragma once

#define BOUNDS int, int, int, int, int, int
#define FIELDS double *, double *, double *, double *, double *, double *
#define TABLES int *, double *, double *, double *
#define THREE double *, double *, double *
#define CURVILINEAR_REST FIELDS, TABLES, double *, THREE, int, char
#define CARTESIAN_START BOUNDS, int, TABLES, double *, THREE, double

// What the GPU branch's routines take besides.
#ifdef GPU_BRANCH
#define ON_GPU_BRANCH(...) __VA_ARGS__
#else
#define ON_GPU_BRANCH(...)
#endif

void curvilinear4sg_ci(BOUNDS, ON_GPU_BRANCH(THREE, ) CURVILINEAR_REST);
void curvilinear4sgwind(BOUNDS, int, int, CURVILINEAR_REST);
void rhs4th3fort_ci(CARTESIAN_START, char);
void rhs4th3fortsgstr_ci(BOUNDS, int, TABLES, double *, THREE,
                         ON_GPU_BRANCH(double *, double *, ) double, THREE, char);
void rhs4th3wind(CARTESIAN_START, THREE, char, int, int, int, int);

void predfort_ci(BOUNDS, FIELDS, double);
void corrfort_ci(BOUNDS, THREE, double *, double);
void dpdmtfort_ci(BOUNDS, THREE, double *, double ON_GPU_BRANCH(, int));
void dpdmtfortatt_ci(BOUNDS, THREE, double);
void memvar_pred_fort_ci(BOUNDS, THREE, double, double, int);
void memvar_corr_fort_ci(BOUNDS, THREE, double *, double *, double, double, int);

struct EW {
  void addsgd4_ci(BOUNDS, FIELDS, FIELDS, double *, double);
  void addsgd4c_ci(BOUNDS, FIELDS, THREE, double *, double *, double);
  void addsgd6_ci(BOUNDS, FIELDS, FIELDS, double *, double);
  void addsgd6c_ci(BOUNDS, FIELDS, THREE, double *, double *, double);
};
