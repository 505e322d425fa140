// The program of a model's process.
import { answerParent } from '#child';
import { resolveDevice } from '../devices/choose.js';
import { openGenerator } from '../open.js';
import { modelMethods } from './methods.js';

answerParent(modelMethods({ resolveDevice, openGenerator }));
