/* Fits a calibration to the timings that --calibrate names. */
#ifndef PERFMODEL_CLI_CALIBRATION_INPUT_H
#define PERFMODEL_CLI_CALIBRATION_INPUT_H

#include "analysis/calibration/calibration.h"
#include "cli/timings_input.h"

/* `settings` are those to predict with. They take on whatever all the runs agree on, such as their
 * precision, unless --set says otherwise. */
Status calibration_load(const CommandArguments *arguments, const Timings *timings,
                        const Scenario *scenario, Settings *settings, Calibration *calibration,
                        Error *error);

#endif
