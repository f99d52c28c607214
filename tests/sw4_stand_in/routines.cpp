// Stands in for SW4's own routines: these only say that they were called.
#include "routines.h"
#include <cstdio>

static void announce() { std::printf("own "); }

void curvilinear4sg_ci(BOUNDS, ON_GPU_BRANCH(THREE, ) CURVILINEAR_REST) { announce(); }
void curvilinear4sgwind(BOUNDS, int, int, CURVILINEAR_REST) { announce(); }
void rhs4th3fort_ci(CARTESIAN_START, char) { announce(); }
void rhs4th3fortsgstr_ci(BOUNDS, int, TABLES, double *, THREE,
                         ON_GPU_BRANCH(double *, double *, ) double, THREE, char) {
  announce();
}
void rhs4th3wind(CARTESIAN_START, THREE, char, int, int, int, int) { announce(); }
void EW::addsgd4_ci(BOUNDS, FIELDS, FIELDS, double *, double) { announce(); }
void EW::addsgd4c_ci(BOUNDS, FIELDS, THREE, double *, double *, double) { announce(); }
void EW::addsgd6_ci(BOUNDS, FIELDS, FIELDS, double *, double) { announce(); }
void EW::addsgd6c_ci(BOUNDS, FIELDS, THREE, double *, double *, double) { announce(); }
void predfort_ci(BOUNDS, FIELDS, double) { announce(); }
void corrfort_ci(BOUNDS, THREE, double *, double) { announce(); }
void dpdmtfort_ci(BOUNDS, THREE, double *, double ON_GPU_BRANCH(, int)) { announce(); }
void dpdmtfortatt_ci(BOUNDS, THREE, double) { announce(); }
void memvar_pred_fort_ci(BOUNDS, THREE, double, double, int) { announce(); }
void memvar_corr_fort_ci(BOUNDS, THREE, double *, double *, double, double, int) { announce(); }
