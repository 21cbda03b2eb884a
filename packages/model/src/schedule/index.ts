export { nextTick, readSchedule, type Schedule } from "./schedule.ts";
