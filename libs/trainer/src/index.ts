export { cutEvenly, type Example } from './step/parts.js';
export { rateAt } from './step/schedule.js';
export { Trainer } from './trainer.js';
