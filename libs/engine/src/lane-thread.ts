// The program of a lane's thread.
import { answerThread } from '#child';
import { Lane } from './run/lane.js';

answerThread(new Lane());
